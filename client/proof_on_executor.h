// Declares the form of RequestProof that the public client uses. It takes the
// library's internal types, so this header is not installed.

#ifndef ISOSIGN_CLIENT_PROOF_ON_EXECUTOR_H_
#define ISOSIGN_CLIENT_PROOF_ON_EXECUTOR_H_

#include <string>

#include "client/proof.h"
#include "core/batch/executor.h"
#include "core/verify/loaded_key.h"

namespace isosign {

// Does what RequestProof does, for a key that has no engine. `executor` checks
// the proofs.
absl::StatusOr<ProofResult> RequestProofOn(const batch::Executor& executor,
                                           const Client& client,
                                           const std::string& key_name,
                                           const LoadedKey& key,
                                           const Claim& claim,
                                           const ProofOptions& options = {});

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_PROOF_ON_EXECUTOR_H_
