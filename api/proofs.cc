#include "isosign/proofs.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "api/internals.h"
#include "core/base/status_macros.h"

namespace isosign::api {
namespace {

ProofOutcome ToPublicOutcome(isosign::ProofOutcome outcome) {
  switch (outcome) {
    case isosign::ProofOutcome::kProved:
      return ProofOutcome::kProved;
    case isosign::ProofOutcome::kPlainlyFalse:
      return ProofOutcome::kPlainlyFalse;
    case isosign::ProofOutcome::kDeclined:
      return ProofOutcome::kDeclined;
    case isosign::ProofOutcome::kWrongProof:
      break;
  }
  return ProofOutcome::kWrongProof;
}

}  // namespace

absl::StatusOr<isosign::Claim> ToCoreClaim(const AlgorithmInfo& algorithm,
                                           const Claim& claim) {
  ISOSIGN_ASSIGN_OR_RETURN(Statement statement,
                           ToStatement(algorithm, claim.message));
  return isosign::Claim{claim.kind == ProofKind::kConfirm
                            ? isosign::ProofKind::kConfirm
                            : isosign::ProofKind::kDisavow,
                        std::move(statement), ToBytes(claim.signature)};
}

ProofResult ToProofResult(ProofFinding finding,
                          const isosign::PublicKey* version) {
  return {.holds = finding.holds,
          .outcome = ToPublicOutcome(finding.outcome),
          .reason = std::move(finding.reason),
          .key_version = version != nullptr ? version->version : 0};
}

struct ProofCheck::State {
  ProofResult Result(ProofFinding finding) const {
    return ToProofResult(std::move(finding),
                         &Internals::Of(key).loaded.versions.front().key);
  }

  // Gives the session a move, which must lead to the `expected` next action.
  absl::Status Receive(SignerMove move, ProofSession::Next expected) {
    if (result_without_proof) {
      return absl::FailedPreconditionError(
          "the signature is plainly false, so there is no proof to check");
    }
    if (session.Receive(std::move(move)) != expected) {
      return absl::FailedPreconditionError(
          "a proof check takes one commitment and then one response; start a "
          "new check for another proof");
    }
    return absl::OkStatus();
  }

  PublicKey key;
  ProofSession session;
  std::optional<ProofResult> result_without_proof;
};

ProofCheck::ProofCheck(std::unique_ptr<State> state)
    : state_(std::move(state)) {}
ProofCheck::ProofCheck(ProofCheck&&) noexcept = default;
ProofCheck& ProofCheck::operator=(ProofCheck&&) noexcept = default;
ProofCheck::~ProofCheck() = default;

absl::StatusOr<ProofCheck> ProofCheck::Start(const PublicKey& key,
                                             const Claim& claim) {
  const LoadedKey& loaded = Internals::Of(key).loaded;
  if (loaded.versions.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("a proof is about one version, but this key has ",
                     loaded.versions.size(), "; choose one with OnlyVersion"));
  }
  const AlgorithmInfo& algorithm = loaded.algorithm->info();
  ISOSIGN_ASSIGN_OR_RETURN(const isosign::Claim core_claim,
                           ToCoreClaim(algorithm, claim));
  ISOSIGN_ASSIGN_OR_RETURN(
      ProofSession session,
      ProofSession::Start(algorithm, *loaded.versions.front().verifier,
                          core_claim));
  ISOSIGN_ASSIGN_OR_RETURN(std::optional<ProofFinding> plainly_false,
                           Internals::ExecutorOf(key).Run(session.CheckForm()));

  auto state = std::make_unique<State>(State{key, std::move(session)});
  if (plainly_false) {
    state->result_without_proof = state->Result(*std::move(plainly_false));
  }
  return ProofCheck(std::move(state));
}

const std::optional<ProofResult>& ProofCheck::result_without_proof() const {
  return state_->result_without_proof;
}

std::string ProofCheck::verifier_commitment() const {
  return ToString(state_->session.commitment());
}

absl::StatusOr<Opening> ProofCheck::ReceiveCommitment(
    std::string_view commitment) {
  ISOSIGN_RETURN_IF_ERROR(
      state_->Receive({SignerMove::Kind::kCommitment, ToBytes(commitment)},
                      ProofSession::Next::kSendOpening));
  const isosign::Opening& opening = state_->session.opening();
  return Opening{ToString(opening.challenge), ToString(opening.nonce)};
}

absl::StatusOr<ProofResult> ProofCheck::ReceiveResponse(
    std::string_view response) {
  ISOSIGN_RETURN_IF_ERROR(
      state_->Receive({SignerMove::Kind::kResponse, ToBytes(response)},
                      ProofSession::Next::kExpectEnd));
  ISOSIGN_ASSIGN_OR_RETURN(
      ProofFinding finding,
      Internals::ExecutorOf(state_->key).Run(state_->session.Conclude()));
  return state_->Result(std::move(finding));
}

}  // namespace isosign::api
