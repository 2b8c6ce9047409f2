// Implements the C interface's side of Confirm and Disavow.

#include "isosign/proofs.h"

#include <unistd.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "capi/boundary.h"
#include "capi/keys.h"
#include "core/base/status_macros.h"

struct isosign_proof {
  // This is empty once the proof has ended.
  std::optional<isosign::api::ProofCheck> check;
  // The process that drew the challenge.
  pid_t owner;
  std::string verifier_commitment;
  isosign::api::Opening opening;
  // This points into `opening`.
  isosign_opening opening_view;
};

namespace isosign::capi {
namespace {

absl::StatusOr<api::ProofKind> ToProofKind(int claim) {
  if (claim == ISOSIGN_CONFIRM) return api::ProofKind::kConfirm;
  if (claim == ISOSIGN_DISAVOW) return api::ProofKind::kDisavow;
  return absl::InvalidArgumentError(absl::StrCat(
      "a claim is ISOSIGN_CONFIRM or ISOSIGN_DISAVOW, not ", claim));
}

absl::StatusOr<api::ProofCheck> StartCheck(const isosign_public_key* key,
                                           size_t version_index, int claim,
                                           const isosign_signed_message* item) {
  ISOSIGN_RETURN_IF_ERROR(CheckNotNull(key, "key"));
  ISOSIGN_ASSIGN_OR_RETURN(const api::ProofKind kind, ToProofKind(claim));
  ISOSIGN_ASSIGN_OR_RETURN(const SignedBytes bytes, ToSignedBytes(item));
  ISOSIGN_ASSIGN_OR_RETURN(const api::PublicKey version,
                           key->key.OnlyVersion(version_index));
  return api::ProofCheck::Start(version,
                                {kind, bytes.message, bytes.signature});
}

// Takes the check out of a proof, which has then ended unless the caller puts
// it back. So any failure ends a proof.
absl::StatusOr<api::ProofCheck> TakeCheck(isosign_proof* proof) {
  ISOSIGN_RETURN_IF_ERROR(CheckNotNull(proof, "proof"));
  std::optional<api::ProofCheck> check = std::exchange(proof->check, {});
  if (!check) {
    return absl::FailedPreconditionError(
        "this proof has ended; start a new one");
  }
  if (proof->owner != getpid()) {
    return absl::FailedPreconditionError(
        "this proof was started before a fork; start a new one");
  }
  return *std::move(check);
}

absl::Status Open(isosign_proof* proof, isosign_bytes signer_commitment) {
  ISOSIGN_ASSIGN_OR_RETURN(api::ProofCheck check, TakeCheck(proof));
  ISOSIGN_ASSIGN_OR_RETURN(const std::string_view commitment,
                           ToView(signer_commitment, "commitment"));
  ISOSIGN_ASSIGN_OR_RETURN(proof->opening, check.ReceiveCommitment(commitment));
  proof->opening_view = {ToCBytes(proof->opening.challenge),
                         ToCBytes(proof->opening.nonce)};
  proof->check = std::move(check);
  return absl::OkStatus();
}

absl::StatusOr<api::ProofResult> Finish(isosign_proof* proof,
                                        isosign_bytes response) {
  ISOSIGN_ASSIGN_OR_RETURN(api::ProofCheck check, TakeCheck(proof));
  if (const auto& known = check.result_without_proof()) return *known;
  ISOSIGN_ASSIGN_OR_RETURN(const std::string_view bytes,
                           ToView(response, "response"));
  return check.ReceiveResponse(bytes);
}

isosign_cause CauseOf(api::ProofOutcome outcome) {
  switch (outcome) {
    case api::ProofOutcome::kProved:
      return ISOSIGN_CAUSE_NONE;
    case api::ProofOutcome::kPlainlyFalse:
      return ISOSIGN_CAUSE_PLAINLY_FALSE;
    // A refusal never reaches the library, since the caller carries the moves.
    case api::ProofOutcome::kDeclined:
    case api::ProofOutcome::kWrongProof:
      break;
  }
  return ISOSIGN_CAUSE_WRONG_PROOF;
}

}  // namespace
}  // namespace isosign::capi

namespace capi = isosign::capi;

isosign_proof* isosign_proof_start(const isosign_public_key* key,
                                   size_t version_index, isosign_claim claim,
                                   const isosign_signed_message* item,
                                   isosign_reason* error) {
  std::unique_ptr<isosign_proof> proof;
  capi::RunGuarded(error, [&]() -> absl::Status {
    ISOSIGN_ASSIGN_OR_RETURN(
        isosign::api::ProofCheck check,
        capi::StartCheck(key, version_index, capi::RawValue(claim), item));
    std::string commitment =
        check.result_without_proof() ? "" : check.verifier_commitment();
    proof = std::make_unique<isosign_proof>(
        isosign_proof{.check = std::move(check),
                      .owner = getpid(),
                      .verifier_commitment = std::move(commitment)});
    return absl::OkStatus();
  });
  return proof.release();
}

void isosign_proof_free(isosign_proof* proof) {
  // OpenSSL may take a lock to free the proof's key.
  capi::RunGuarded(nullptr, [&] {
    delete proof;
    return absl::OkStatus();
  });
}

isosign_bytes isosign_proof_verifier_commitment(const isosign_proof* proof) {
  if (proof == nullptr) return {};
  return capi::ToCBytes(proof->verifier_commitment);
}

const isosign_opening* isosign_proof_open(isosign_proof* proof,
                                          isosign_bytes signer_commitment,
                                          isosign_reason* error) {
  const auto open = [&] { return capi::Open(proof, signer_commitment); };
  return capi::RunGuarded(error, open) ? &proof->opening_view : nullptr;
}

isosign_proof_result isosign_proof_finish(isosign_proof* proof,
                                          isosign_bytes response) {
  isosign::api::ProofResult found;
  isosign_reason error;
  const auto finish = [&]() -> absl::Status {
    ISOSIGN_ASSIGN_OR_RETURN(found, capi::Finish(proof, response));
    return absl::OkStatus();
  };
  if (!capi::RunGuarded(&error, finish)) return {ISOSIGN_CLAIM_ERROR, error};
  return {found.holds ? ISOSIGN_CLAIM_HOLDS : ISOSIGN_CLAIM_UNPROVED,
          capi::MakeReason(capi::CauseOf(found.outcome), found.reason)};
}
