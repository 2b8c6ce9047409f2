// Checks a signer's proof about an undeniable signature. This needs no gRPC.
//
// A public key alone cannot verify an undeniable signature. Its signer proves,
// in four moves, that it is genuine (Confirm) or that it is not (Disavow).
// Client::RequestProof does all of this over gRPC. ProofCheck is for a program
// that carries the messages itself. docs/specifications/undeniable.md says what
// a proof shows, and what it does not.

#ifndef ISOSIGN_PROOFS_H_
#define ISOSIGN_PROOFS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "isosign/keys.h"
#include "isosign/message.h"

namespace isosign::api {

enum class ProofKind { kConfirm, kDisavow };

// The claim that `signature` is (kConfirm) or is not (kDisavow) the signer's
// signature of `message`. Its bytes must last for the call that takes it.
struct Claim {
  ProofKind kind;
  Message message;
  std::string_view signature;
};

enum class ProofOutcome {
  // The signer's proof passed every check.
  kProved,
  // The bytes cannot be a signature of any message, so no proof was needed.
  kPlainlyFalse,
  // The signer says that the claim is false, which does not prove it so.
  kDeclined,
  // The signer's proof failed a check, or its moves broke the protocol.
  kWrongProof,
};

// What the verifier has learned about a claim.
struct [[nodiscard]] ProofResult {
  // Whether to believe the claim: it was proved, or it disavows bytes that are
  // plainly false.
  bool holds = false;
  ProofOutcome outcome = ProofOutcome::kWrongProof;
  // Why the bytes are plainly false, or why the proof is wrong.
  std::string reason;
  // The number of the version that the result is about. It is 0 if that is
  // unknown, or if the result is about all of several versions.
  uint32_t key_version = 0;
};

// Move 3, which reveals the challenge that move 1 committed to.
struct Opening {
  std::string challenge;
  std::string nonce;
};

// The verifier's side of one proof. It draws its own challenge, reveals it only
// after the signer has committed, and serves once. The messages are those of
// Confirm and Disavow in signer_service.proto. Use it from one thread at a
// time.
class ProofCheck {
 public:
  // Starts a check under a key with exactly one version. With several, check
  // each PublicKey::OnlyVersion: a confirmation needs any one of them to hold,
  // and a disavowal needs all.
  //
  // Returns FAILED_PRECONDITION unless the key is undeniable. A signature that
  // is not in its binary form, such as text, is INVALID_ARGUMENT, since it may
  // be a genuine one that was saved badly.
  static absl::StatusOr<ProofCheck> Start(const PublicKey& key,
                                          const Claim& claim);

  ProofCheck(ProofCheck&&) noexcept;
  ProofCheck& operator=(ProofCheck&&) noexcept;
  ~ProofCheck();

  // Has a value if the signature is plainly false. That is the final result,
  // and the signer need not be asked.
  const std::optional<ProofResult>& result_without_proof() const;

  // Returns the commitment to send with the claim, as move 1.
  std::string verifier_commitment() const;

  // Takes move 2, and returns move 3. If the signer declines instead, the claim
  // is unproved, and there is nothing more to do.
  absl::StatusOr<Opening> ReceiveCommitment(std::string_view commitment);

  // Takes move 4, and checks the proof.
  //
  // Each of these two may be called once, in this order. Any other call is
  // FAILED_PRECONDITION, and ends the check.
  absl::StatusOr<ProofResult> ReceiveResponse(std::string_view response);

 private:
  struct State;

  explicit ProofCheck(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace isosign::api

#endif  // ISOSIGN_PROOFS_H_
