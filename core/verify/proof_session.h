// The verifier's side of one Confirm or Disavow, as a state machine with no
// input or output of its own. The caller carries the messages:
//
//   1. Run CheckForm. If it gives a finding, there is nothing to ask.
//   2. Send the claim with commitment().
//   3. Give each of the signer's messages to Receive, and do what it says.
//   4. When the signer has finished, run Conclude.
//
// core/schemes/undeniable.h describes the four moves.

#ifndef ISOSIGN_CORE_VERIFY_PROOF_SESSION_H_
#define ISOSIGN_CORE_VERIFY_PROOF_SESSION_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/schemes/undeniable.h"

namespace isosign {

enum class ProofOutcome {
  // The signer's proof passed every check.
  kProved,
  // The bytes have the form of a signature, but are none for any statement, so
  // the signer was not asked.
  kPlainlyFalse,
  // The signer says that the claim is false, which does not prove it so.
  kDeclined,
  // The signer's proof failed a check, or its moves broke the protocol.
  kWrongProof,
};

// What a verifier has learned about a claim.
struct [[nodiscard]] ProofFinding {
  // Whether to believe the claim: it was proved, or it disavows bytes that are
  // plainly false.
  bool holds;
  ProofOutcome outcome;
  // Why the bytes are plainly false, or why the proof is wrong.
  std::string reason;
};

// One message from the signer.
struct SignerMove {
  enum class Kind { kCommitment, kDeclined, kResponse, kUnknown };

  Kind kind;
  Bytes bytes;
};

// A session serves one exchange. To try again, start another: the signer may
// have seen this one's challenge, and could prove anything against a challenge
// that it knows.
class ProofSession {
 public:
  // What the caller must do after a message from the signer.
  enum class Next {
    // Send opening(), and wait for the response.
    kSendOpening,
    // The signer has made its last move, and should now end the exchange.
    kExpectEnd,
    // The signer broke the protocol, so break off the exchange.
    kAbort,
  };

  // Draws a fresh challenge. Returns FAILED_PRECONDITION unless the key is
  // undeniable. `algorithm` and `verifier` must outlive the session, and the
  // session must stay where it is while one of its tasks exists.
  static absl::StatusOr<ProofSession> Start(const AlgorithmInfo& algorithm,
                                            const Verifier& verifier,
                                            const Claim& claim);

  // Gives a finding if the signature is plainly false. Bytes that are not in
  // the algorithm's binary form, such as text, are INVALID_ARGUMENT: they may
  // be a genuine signature that was saved badly.
  Task<std::optional<ProofFinding>> CheckForm() const;

  // The commitment to the challenge, which goes with the claim in move 1.
  ByteView commitment() const { return verifier_.commitment(); }

  // Takes the signer's next message.
  [[nodiscard]] Next Receive(SignerMove move);

  // The challenge and its nonce, for move 3. Asking for them before Receive has
  // said kSendOpening is a programming error, and stops the process.
  const Opening& opening() const;

  // Whether the signer still owes a move. If the exchange ends with an error
  // in that state, there is no verdict. Once it owes none, an error changes
  // nothing, so a signer cannot hide a wrong proof by hanging up.
  bool awaits_signer() const {
    return state_ == State::kAwaitingCommitment ||
           state_ == State::kAwaitingResponse;
  }

  // Says why there is no proof to check, given that the signer has finished.
  // Returns nothing if there is one.
  std::optional<ProofFinding> FindMissingProof() const;

  // Gives the finding of FindMissingProof, or else checks the proof. CheckForm
  // must have given no finding.
  Task<ProofFinding> Conclude() const;

 private:
  enum class State {
    kAwaitingCommitment,
    kAwaitingResponse,
    kResponded,
    kDeclined,
    kBroken,
  };

  ProofSession(const AlgorithmInfo& algorithm, const Claim& claim,
               ProofVerifier verifier);

  Next Abort(const char* violation);

  const AlgorithmInfo* algorithm_;
  ProofKind kind_;
  Bytes signature_;
  ProofVerifier verifier_;
  State state_ = State::kAwaitingCommitment;
  const char* violation_ = nullptr;
  Bytes signer_commitment_;
  Bytes response_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_VERIFY_PROOF_SESSION_H_
