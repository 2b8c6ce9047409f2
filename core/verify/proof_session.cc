#include "core/verify/proof_session.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "core/formats/signature_form.h"

namespace isosign {
namespace {

ProofFinding WrongProof(std::string reason) {
  return {false, ProofOutcome::kWrongProof, std::move(reason)};
}

}  // namespace

ProofSession::ProofSession(const AlgorithmInfo& algorithm, const Claim& claim,
                           ProofVerifier verifier)
    : algorithm_(&algorithm),
      kind_(claim.kind),
      signature_(claim.signature),
      verifier_(std::move(verifier)) {}

absl::StatusOr<ProofSession> ProofSession::Start(const AlgorithmInfo& algorithm,
                                                 const Verifier& verifier,
                                                 const Claim& claim) {
  ISOSIGN_ASSIGN_OR_RETURN(
      ProofVerifier started,
      ProofVerifier::Start(verifier, claim, FreshEntropy()));
  return ProofSession(algorithm, claim, std::move(started));
}

Task<std::optional<ProofFinding>> ProofSession::CheckForm() const {
  const Verdict form = co_await verifier_.CheckForm();
  std::optional<ProofFinding> finding;
  if (!form.valid()) {
    co_await CheckUndeniableForm(*algorithm_, signature_);
    finding = {kind_ == ProofKind::kDisavow, ProofOutcome::kPlainlyFalse,
               form.reason()};
  }
  co_return finding;
}

ProofSession::Next ProofSession::Receive(SignerMove move) {
  switch (state_) {
    case State::kAwaitingCommitment:
      if (move.kind == SignerMove::Kind::kDeclined) {
        state_ = State::kDeclined;
        return Next::kExpectEnd;
      }
      if (move.kind != SignerMove::Kind::kCommitment) {
        return Abort("the signer did not begin with a commitment");
      }
      signer_commitment_ = std::move(move.bytes);
      state_ = State::kAwaitingResponse;
      return Next::kSendOpening;
    case State::kAwaitingResponse:
      if (move.kind != SignerMove::Kind::kResponse) {
        return Abort("the signer did not respond to the challenge");
      }
      response_ = std::move(move.bytes);
      state_ = State::kResponded;
      return Next::kExpectEnd;
    case State::kResponded:
    case State::kDeclined:
      return Abort("the signer sent a message after its last move");
    case State::kAborted:
      break;
  }
  return Next::kAbort;
}

const Opening& ProofSession::opening() const {
  ISOSIGN_CHECK(state_ == State::kAwaitingResponse);
  return verifier_.opening();
}

std::optional<ProofFinding> ProofSession::FindMissingProof() const {
  switch (state_) {
    case State::kAwaitingCommitment:
      return WrongProof("the signer sent nothing");
    case State::kAwaitingResponse:
      return WrongProof("the signer stopped after its commitment");
    case State::kDeclined:
      return ProofFinding{false, ProofOutcome::kDeclined, ""};
    case State::kAborted:
      return WrongProof(violation_);
    case State::kResponded:
      break;
  }
  return std::nullopt;
}

Task<ProofFinding> ProofSession::Conclude() const {
  if (std::optional<ProofFinding> missing = FindMissingProof()) {
    co_return *std::move(missing);
  }
  const Verdict proof = co_await verifier_.Check(signer_commitment_, response_);
  if (!proof.valid()) co_return WrongProof(proof.reason());
  co_return ProofFinding{true, ProofOutcome::kProved, ""};
}

ProofSession::Next ProofSession::Abort(const char* violation) {
  state_ = State::kAborted;
  violation_ = violation;
  return Next::kAbort;
}

}  // namespace isosign
