// Runs the verifier's side of Confirm and Disavow. The server is not trusted:
// its proof is checked against a key that the caller holds.

#ifndef ISOSIGN_CLIENT_PROOF_H_
#define ISOSIGN_CLIENT_PROOF_H_

#include <cstddef>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "client/options.h"
#include "client/trusted_key.h"
#include "core/schemes/undeniable.h"
#include "core/verify/proof_session.h"
#include "isosign/v1/signer_service.pb.h"

namespace isosign {

class Client;

// Returns "proved", "plainly_false", "declined" or "wrong_proof".
const char* OutcomeName(ProofOutcome outcome);

struct [[nodiscard]] ProofResult {
  // Whether to believe the claim: it was proved, or it disavows bytes that are
  // plainly false.
  bool holds;
  ProofOutcome outcome;
  // Why the bytes are plainly false, or the proof is wrong.
  std::string reason;
  // The version that the result is about; null if it is about all of several.
  const PublicKey* key;
};

// Makes move 1, for the version of the key with this encoding.
v1::ProofClaim MakeProofClaim(const std::string& key_name, ByteView public_key,
                              const AlgorithmInfo& algorithm,
                              const Statement& statement, ByteView signature,
                              const ProofVerifier& verifier);

struct ProofOptions {
  // The options for each version's exchange, with its retries.
  CallOptions call;
  // Is called with (0, 0) when the signer is asked, and then with (done, total)
  // during the check. Calls never overlap, but may come from the engine under
  // its lock.
  std::function<void(const PublicKey&, size_t, size_t)> on_progress;
};

// Asks the signer to prove `claim`, for each version of `key` in turn: a
// confirmation needs any one of them, and a disavowal needs all. An error means
// that no verdict was reached. It blocks, so is not for the engine's threads.
//
// Bytes that are not in the algorithm's binary form, such as text or bytes of
// another length, are INVALID_ARGUMENT. They may be a genuine signature that
// was saved badly, so they do not count as disavowed.
absl::StatusOr<ProofResult> RequestProof(const Client& client,
                                         const std::string& key_name,
                                         const TrustedKey& key,
                                         const Claim& claim,
                                         const ProofOptions& options = {});

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_PROOF_H_
