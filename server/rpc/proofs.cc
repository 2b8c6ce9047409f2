// The signer's side of Confirm and Disavow.

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "server/rpc/handlers.h"
#include "server/rpc/messages.h"

namespace isosign::server {
namespace {

using ProofPtr = std::unique_ptr<ProofSigner>;

Task<ProofPtr> CommitTask(const Algorithm& algorithm, const Signer& signer,
                          ProofKind kind, const v1::ProofClaim& request) {
  Statement statement = co_await StatementOf(algorithm.info(), request);
  Claim claim{kind, std::move(statement), ToBytes(request.signature())};
  co_return co_await ProofSigner::Commit(signer, std::move(claim),
                                         ToBytes(request.verifier_commitment()),
                                         FreshEntropy());
}

Task<Bytes> RespondTask(ProofPtr proof, const v1::ProofOpening& request) {
  co_return proof->Respond({.challenge = ToBytes(request.challenge()),
                            .nonce = ToBytes(request.nonce())});
}

absl::StatusOr<const KeyVersion*> VersionOf(const Key& key,
                                            const v1::ProofClaim& claim) {
  const size_t expected = DigestSize(DigestKind::kSha256);
  if (claim.fingerprint().size() != expected) {
    return absl::InvalidArgumentError(absl::StrCat("the fingerprint has ",
                                                   claim.fingerprint().size(),
                                                   " bytes, not ", expected));
  }
  const KeyVersion* version =
      key.MatchFingerprint(AsBytes(claim.fingerprint()));
  if (version == nullptr) {
    return absl::NotFoundError(absl::StrCat("no version of the key '",
                                            key.record().name,
                                            "' has the verifier's public key"));
  }
  return version;
}

// From move 1 to what move 2 holds; null to decline. The claim may have 4 MiB,
// and is let go here, before the verifier is waited for.
Async<ProofPtr> Commit(Call& call, ProofKind kind, ProofStream& stream) {
  const v1::ProofClaim claim = co_await stream.ReadClaim();
  const Budget::Share memory = co_await call.Admit(claim.ByteSizeLong());
  const Keyring::KeyPtr key = co_await call.FindKey(claim.key_name());
  const Algorithm& algorithm = key->algorithm();
  const AlgorithmInfo& info = algorithm.info();
  co_await call.Use(algorithm);
  const KeyVersion* version = co_await VersionOf(*key, claim);
  if (info.kind == Kind::kUndeniable &&
      claim.signature().size() > info.max_signature_size) {
    co_return absl::InvalidArgumentError(absl::StrCat(
        "the signature has ", claim.signature().size(), " bytes; one of ",
        info.name, " has at most ", info.max_signature_size));
  }
  stream.SetKey(info, version->number);
  const Keyring::SignerPtr signer =
      co_await call.keyring().GetSigner(call, *key, *version);
  co_return co_await call.Run(CommitTask(algorithm, *signer, kind, claim),
                              algorithm.Cost(Operation::kProve));
}

}  // namespace

Async<Done> Prove(Call& call, ProofKind kind, ProofStream& stream) {
  const Budget::Share place = co_await call.resources().open_proofs.Take(1);
  ProofPtr proof = co_await Commit(call, kind, stream);
  // Only a true claim gets further than move 2, so to record any later failure
  // would be to record that the claim was true.
  call.Record(absl::OkStatus());
  if (proof == nullptr) co_return co_await stream.WriteDeclined();

  co_await stream.WriteCommitment(proof->commitment());
  const v1::ProofOpening opening = co_await stream.ReadOpening();
  const Budget::Share memory = co_await call.Admit(opening.ByteSizeLong());
  const batch::Work no_rounds;
  const Bytes response =
      co_await call.Run(RespondTask(std::move(proof), opening), no_rounds);
  co_return co_await stream.WriteResponse(response);
}

}  // namespace isosign::server
