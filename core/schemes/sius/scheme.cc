#include "core/schemes/sius/scheme.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/schemes/sius/encoding.h"
#include "core/schemes/sius/sius.h"

namespace isosign {
namespace sius {

Scheme::Scheme(uint8_t id, const Prime& prime, size_t rounds)
    : EnvelopedAlgorithm(
          id,
          {
              .name = absl::StrCat("sius-", prime.name),
              .kind = Kind::kUndeniable,
              .security = Security::kBroken,
              .security_note = kSidhAttackNote,
              .digest = DigestKind::kSha512,
              .binds_context = true,
              .max_public_key_size = kKeyHeaderSize + 3 * prime.fp2_size(),
              .max_signature_size = SignatureSize(prime),
          }),
      prime(prime),
      rounds(rounds),
      keys(prime, 2, 5),
      steps(prime) {}

batch::Work Scheme::Cost(Operation operation) const {
  switch (operation) {
    case Operation::kGenerate:
      return steps.expand_key.work();
    case Operation::kSign:
      return steps.sign.work();
    case Operation::kProve:
      return rounds * (steps.blind.work() + steps.complete_face.work());
    case Operation::kCheckProof:
      return rounds / 2.0 *
             (steps.reblind.work() + 2 * steps.quotient.work() +
              steps.complete_face.work());
    case Operation::kVerify:
      break;
  }
  return {};
}

Task<KeyPair> Scheme::Generate(Secret entropy) const {
  return keys.Generate(*this, std::move(entropy));
}

Integer Scheme::MessageScalar(ByteView public_key,
                              const Statement& statement) const {
  return SampleBelow(prime.Order(3), Xof(info().name, "message")
                                         .Add(public_key)
                                         .Add(statement.context())
                                         .Add(statement.data())
                                         .Finish(kSampleSize));
}

Task<Element> Scheme::MessageKernel(Integer scalar) const {
  return SidhKeys::Of(prime, 3).Kernel(scalar);
}

Integer Scheme::BlindingScalar(ByteView seed, size_t round,
                               ByteView verifier_commitment,
                               ByteView public_key, const Claim& claim) const {
  return SampleBelow(prime.Order(5), Xof(info().name, "blinding")
                                         .Add(seed)
                                         .AddNumber(round)
                                         .Add(verifier_commitment)
                                         .Add(public_key)
                                         .Add(claim.statement.context())
                                         .Add(claim.statement.data())
                                         .Add(claim.signature)
                                         .FinishSecret(kSampleSize)
                                         .Expose());
}

Task<std::optional<CurveWithBasis>> Scheme::ReadSignature(
    Bytes signature) const {
  const std::optional<StoredBasis> points = UnpackSignature(prime, signature);
  if (!points) co_return std::optional<CurveWithBasis>();
  co_return co_await keys.Check(*points);
}

}  // namespace sius

std::unique_ptr<Algorithm> MakeSius(uint8_t id, const Prime& prime,
                                    size_t rounds) {
  return std::make_unique<sius::Scheme>(id, prime, rounds);
}

}  // namespace isosign
