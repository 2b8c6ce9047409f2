#include "core/schemes/undeniable.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"

namespace isosign {
namespace {

// Returns the verifier's commitment: a hash that binds the key, the claim and
// the challenge, and hides the challenge behind the nonce.
Bytes CommitToChallenge(const std::string& algorithm, ByteView public_key,
                        const Claim& claim, const Opening& opening) {
  return Xof(algorithm, "verifier commitment")
      .Add(AsBytes(claim.kind == ProofKind::kConfirm ? "confirm" : "disavow"))
      .Add(public_key)
      .Add(claim.statement.data())
      .Add(claim.statement.context())
      .Add(claim.signature)
      .Add(opening.challenge)
      .Add(opening.nonce)
      .Finish(kVerifierCommitmentSize);
}

absl::Status NotUndeniable() {
  return absl::FailedPreconditionError(
      "Confirm and Disavow need an undeniable key; anyone can check this key's "
      "signatures with Verify");
}

}  // namespace

ProofSigner::ProofSigner(const ProofKey& key, Claim claim,
                         Bytes verifier_commitment, Commitment commitment)
    : algorithm_name_(key.algorithm_name()),
      public_key_(ToBytes(key.public_key())),
      claim_(std::move(claim)),
      verifier_commitment_(std::move(verifier_commitment)),
      commitment_(std::move(commitment)) {}

absl::Status ProofSigner::CheckRequest(Kind kind,
                                       ByteView verifier_commitment) {
  if (kind != Kind::kUndeniable) return NotUndeniable();
  if (verifier_commitment.size() != kVerifierCommitmentSize) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the verifier's commitment has ", verifier_commitment.size(),
        " bytes, not ", kVerifierCommitmentSize));
  }
  return absl::OkStatus();
}

Task<std::unique_ptr<ProofSigner>> ProofSigner::Commit(
    const Signer& signer, Claim claim, Bytes verifier_commitment,
    Secret entropy) {
  const Prover* prover = signer.prover();
  co_await CheckRequest(prover ? Kind::kUndeniable : Kind::kSignature,
                        verifier_commitment);
  std::optional<Commitment> commitment =
      co_await prover->Commit(claim, verifier_commitment, std::move(entropy));
  if (!commitment) co_return std::unique_ptr<ProofSigner>();
  co_return std::unique_ptr<ProofSigner>(
      new ProofSigner(*prover, std::move(claim), std::move(verifier_commitment),
                      *std::move(commitment)));
}

absl::StatusOr<Bytes> ProofSigner::Respond(const Opening& opening) {
  // Use the responder at most once, since answers to two challenges for one
  // commitment reveal the private key.
  const std::unique_ptr<Responder> responder = std::move(commitment_.responder);
  if (responder == nullptr) {
    return absl::FailedPreconditionError(
        "this commitment has already been challenged");
  }
  if (opening.nonce.size() != kNonceSize) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the nonce has ", opening.nonce.size(), " bytes, not ", kNonceSize));
  }
  if (CommitToChallenge(algorithm_name_, public_key_, claim_, opening) !=
      verifier_commitment_) {
    return absl::InvalidArgumentError(
        "the opening does not match the verifier's commitment");
  }
  return responder->Respond(opening.challenge);
}

ProofVerifier::ProofVerifier(const ProofChecker& checker, Claim claim,
                             Opening opening)
    : checker_(&checker),
      claim_(std::move(claim)),
      opening_(std::move(opening)),
      commitment_(CommitToChallenge(checker.algorithm_name(),
                                    checker.public_key(), claim_, opening_)) {}

absl::StatusOr<ProofVerifier> ProofVerifier::Start(const Verifier& verifier,
                                                   Claim claim,
                                                   const Secret& entropy) {
  const ProofChecker* checker = verifier.proof_checker();
  if (checker == nullptr) return NotUndeniable();
  Opening opening{
      .challenge = checker->MakeChallenge(entropy),
      .nonce = Xof(checker->algorithm_name(), "nonce")
                   .Add(entropy)
                   .Finish(kNonceSize),
  };
  return ProofVerifier(*checker, std::move(claim), std::move(opening));
}

Task<Verdict> ProofVerifier::CheckForm() const {
  return checker_->CheckForm(claim_.signature);
}

Task<Verdict> ProofVerifier::Check(Bytes signer_commitment,
                                   Bytes response) const {
  return checker_->CheckProof(claim_,
                              {.verifier_commitment = commitment_,
                               .commitment = std::move(signer_commitment),
                               .challenge = opening_.challenge,
                               .response = std::move(response)});
}

Task<Verdict> UndeniableVerifier::Verify(Statement, Bytes) const {
  co_return absl::FailedPreconditionError(
      absl::StrCat(algorithm_name(),
                   " signatures are undeniable, so Verify cannot check them: "
                   "use Confirm or Disavow"));
}

}  // namespace isosign
