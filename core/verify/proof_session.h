// Implements the verifier's side of one Confirm or Disavow, as a state machine
// with no input or output of its own. The caller carries the messages:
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

// The ways in which a Confirm or Disavow can end.
enum class ProofOutcome {
  // The signer's proof passed every check.
  kProved,
  // The bytes have the form of a signature, but are not a valid signature of
  // any statement, so the signer was not asked.
  kPlainlyFalse,
  // The signer says that the claim is false, which does not prove that it is.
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
  // The reason why the bytes are plainly false, or why the proof is wrong.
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
  // session must not be moved while one of its tasks exists.
  static absl::StatusOr<ProofSession> Start(const AlgorithmInfo& algorithm,
                                            const Verifier& verifier,
                                            const Claim& claim);

  // Returns a finding if the signature is plainly false, which means that it is
  // valid for no statement. Bytes that are not in the algorithm's binary form,
  // such as text, are INVALID_ARGUMENT: they may be a genuine signature that
  // was saved badly.
  Task<std::optional<ProofFinding>> CheckForm() const;

  // Returns the commitment to the challenge, which goes with the claim in move
  // 1.
  ByteView commitment() const { return verifier_.commitment(); }

  // Processes the signer's next message, and returns what to do next.
  [[nodiscard]] Next Receive(SignerMove move);

  // Returns the challenge and its nonce, for move 3. Call it only when the last
  // Receive returned kSendOpening. Any other call is a programming error, and
  // aborts the process.
  const Opening& opening() const;

  // Returns whether the signer still owes a move. If the exchange ends with an
  // error in that state, there is no verdict. Once it owes none, an error
  // changes nothing, so a signer cannot hide a wrong proof by hanging up.
  bool awaits_signer() const {
    return state_ == State::kAwaitingCommitment ||
           state_ == State::kAwaitingResponse;
  }

  // Returns a finding that says why there is no proof to check, or nullopt if
  // there is a proof. Call it after the signer has finished.
  std::optional<ProofFinding> FindMissingProof() const;

  // Returns the finding of FindMissingProof, or else checks the proof.
  // CheckForm must have given no finding.
  Task<ProofFinding> Conclude() const;

 private:
  enum class State {
    kAwaitingCommitment,
    kAwaitingResponse,
    kResponded,
    kDeclined,
    kAborted,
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
