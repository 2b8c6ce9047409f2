#include "server/call/proving.h"

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "server/call/resources.h"

namespace isosign::server {
namespace {

constexpr batch::Work kNoRounds;

Task<Claim> ClaimTask(const Permit& permit, const AlgorithmInfo& algorithm,
                      const ClaimInput& input) {
  Statement statement =
      co_await MakeStatement(permit, algorithm, input.statement);
  Claim claim{input.kind, std::move(statement), ToBytes(input.signature)};
  co_return claim;
}

Task<Bytes> RespondTask(std::unique_ptr<ProofSigner> signer, ByteView challenge,
                        ByteView nonce) {
  co_return signer->Respond(
      {.challenge = ToBytes(challenge), .nonce = ToBytes(nonce)});
}

absl::StatusOr<const KeyVersion*> FindVersion(const Key& key,
                                              ByteView fingerprint) {
  const size_t expected = DigestSize(DigestKind::kSha256);
  if (fingerprint.size() != expected) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the fingerprint has ", fingerprint.size(), " bytes, not ", expected));
  }
  const KeyVersion* version = key.MatchFingerprint(fingerprint);
  if (version == nullptr) {
    return absl::NotFoundError(absl::StrCat("no version of the key '",
                                            key.record().name,
                                            "' has the verifier's public key"));
  }
  return version;
}

}  // namespace

Async<OpenProof> Authorized<Permission::kProve>::Commit(
    const ClaimInput& input) const {
  Scope& scope = permit_.scope();
  const KeyPtr key = co_await permit_.LoadRunnableKey();
  OpenProof proof;
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      proof.slot_, permit_.resources().open_proofs.Take(permit_.caller(), 1));
  const Algorithm& algorithm = key->algorithm();
  const AlgorithmInfo& info = algorithm.info();
  ISOSIGN_CO_RETURN_IF_ERROR(permit_.UseAlgorithm(algorithm));
  ISOSIGN_CO_ASSIGN_OR_RETURN(const KeyVersion* version,
                              FindVersion(*key, input.fingerprint));
  ISOSIGN_CO_RETURN_IF_ERROR(permit_.UseVersion(*key, *version));
  ISOSIGN_CO_RETURN_IF_ERROR(
      ProofSigner::CheckRequest(info.kind, input.verifier_commitment));
  if (input.signature.size() > info.max_signature_size) {
    co_return absl::InvalidArgumentError(absl::StrCat(
        "the signature has ", input.signature.size(), " bytes; one of ",
        info.name, " has at most ", info.max_signature_size));
  }
  Claim claim = co_await scope.Run(ClaimTask(permit_, info, input), kNoRounds);
  // Write the line before examining the signature, so that the audit log cannot
  // show whether the claim is true.
  co_await permit_.AuditSuccessEarly();

  const CachedStore::SignerPtr signer =
      co_await permit_.store().GetSigner(scope, *key, *version);
  proof.signer_ = co_await scope.Run(
      ProofSigner::Commit(*signer, std::move(claim),
                          ToBytes(input.verifier_commitment), FreshEntropy()),
      algorithm.Cost(Operation::kProve));
  proof.scope_ = &scope;
  proof.algorithm_ = &info;
  proof.version_ = version->number;
  co_return std::move(proof);
}

Async<Bytes> OpenProof::Respond(ByteView challenge, ByteView nonce) {
  return scope_->Run(RespondTask(std::move(signer_), challenge, nonce),
                     kNoRounds);
}

}  // namespace isosign::server
