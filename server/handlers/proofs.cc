// The signer's side of Confirm and Disavow.

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

using ProofPtr = std::unique_ptr<ProofSigner>;

constexpr batch::Work kNoRounds;

Task<Claim> ClaimTask(Call& call, const AlgorithmInfo& algorithm,
                      ProofKind kind, const v1::ProofClaim& request) {
  Statement statement = co_await StatementOf(call, algorithm, request);
  Claim claim{kind, std::move(statement), ToBytes(request.signature())};
  co_return claim;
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
// `place` receives one of --max-open-proofs, once the policy has allowed the
// call.
Async<ProofPtr> Commit(Call& call, ProofKind kind, ProofStream& stream,
                       Budget::Share& place) {
  const v1::ProofClaim request = co_await stream.ReadClaim();
  const Budget::Share memory = co_await call.Admit(request.ByteSizeLong());
  const KeyPtr key = co_await call.FindKey(request.key_name());
  place = co_await call.resources().open_proofs.Take(call.caller(), 1);
  const Algorithm& algorithm = key->algorithm();
  const AlgorithmInfo& info = algorithm.info();
  co_await call.Use(algorithm);
  const KeyVersion* version = co_await VersionOf(*key, request);
  co_await call.Use(*key, *version);
  const ByteView commitment = AsBytes(request.verifier_commitment());
  co_await ProofSigner::CheckRequest(info.kind, commitment);
  if (request.signature().size() > info.max_signature_size) {
    co_return absl::InvalidArgumentError(absl::StrCat(
        "the signature has ", request.signature().size(), " bytes; one of ",
        info.name, " has at most ", info.max_signature_size));
  }
  Claim claim =
      co_await call.Run(ClaimTask(call, info, kind, request), kNoRounds);
  // Before the signature is looked at, so that the line cannot depend on it.
  co_await call.Audit(absl::OkStatus());

  stream.SetKey(info, version->number);
  const CachedStore::SignerPtr signer =
      co_await call.keyring().GetSigner(call, *key, *version);
  co_return co_await call.Run(
      ProofSigner::Commit(*signer, std::move(claim), ToBytes(commitment),
                          FreshEntropy()),
      algorithm.Cost(Operation::kProve));
}

}  // namespace

Async<Done> Prove(Call& call, ProofKind kind, ProofStream& stream) {
  Budget::Share place;
  ProofPtr proof = co_await Commit(call, kind, stream, place);
  // Only a true claim gets further than move 2, so to count any later failure
  // would be to record that the claim was true.
  call.Count(absl::OkStatus());
  if (proof == nullptr) co_return co_await stream.WriteDeclined();

  co_await stream.WriteCommitment(proof->commitment());
  const v1::ProofOpening opening = co_await stream.ReadOpening();
  const Budget::Share memory = co_await call.Admit(opening.ByteSizeLong());
  const Bytes response =
      co_await call.Run(RespondTask(std::move(proof), opening), kNoRounds);
  co_return co_await stream.WriteResponse(response);
}

}  // namespace isosign::server
