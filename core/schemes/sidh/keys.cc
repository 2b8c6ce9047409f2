#include "core/schemes/sidh/keys.h"

#include <functional>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/curve/start.h"
#include "core/field/field_context.h"
#include "core/isogeny/walk.h"
#include "core/schemes/private_key.h"
#include "core/torsion/cost.h"

namespace isosign {

const SidhKeys& SidhKeys::Of(const Prime& prime, int secret_ell) {
  static constexpr TableId<std::pair<const Prime*, int>,
                           std::unique_ptr<SidhKeys>>
      kKeys;
  return *FieldContext::Default().Table(kKeys, {&prime, secret_ell}, [&] {
    return std::make_unique<SidhKeys>(prime, secret_ell,
                                      secret_ell == 2 ? 3 : 2);
  });
}

SidhKeys::SidhKeys(const Prime& prime, int secret_ell, int image_ell)
    : prime_(prime),
      secret_ell_(secret_ell),
      image_ell_(image_ell),
      kernel_(StartLadderCost(prime, secret_ell),
              std::bind_front(&SidhKeys::RunKernel, this)),
      image_(
          StartLadderCost(prime, secret_ell) + WalkCost(prime, secret_ell, 3),
          std::bind_front(&SidhKeys::RunImage, this)),
      check_(2 * MultiplyCost(prime, image_ell),
             std::bind_front(&SidhKeys::RunCheck, this)) {}

void SidhKeys::RunKernel(const batch::Batch<KernelRound>& batch) const {
  const auto [x] = batch.Divide(X(StartKernel(
      batch.field(), secret_ell_, batch.Gather(&KernelRound::secret))));
  batch.Store(&KernelRound::x, x);
}

void SidhKeys::RunImage(const batch::Batch<ImageRound>& batch) const {
  const Field& field = batch.field();
  const Point kernel =
      StartKernel(field, secret_ell_, batch.Gather(&ImageRound::secret));
  const Isogeny phi = Walk(StartCurve(field), kernel, secret_ell_,
                           StartBasis(field, image_ell_).Points());
  batch.Require(phi.valid);
  batch.Store(&ImageRound::image,
              Normalize(batch, Basis::FromPoints(phi.images)));
}

void SidhKeys::RunCheck(const batch::Batch<CurveWithBasis>& batch) const {
  const Basis basis =
      Basis::Load(batch.field(), batch.Gather(&CurveWithBasis::basis));
  const auto [a] = batch.Divide(CoefficientThrough(basis));
  batch.Require(IsTorsionBasis(Curve::WithCoefficient(a), basis, image_ell_));
  batch.Store(&CurveWithBasis::a, a);
}

Task<Element> SidhKeys::Kernel(Integer secret) const {
  KernelRound round{.secret = secret};
  co_await kernel_.Surely(round);
  co_return round.x;
}

Task<StoredBasis> SidhKeys::Image(Integer secret) const {
  ImageRound round{.secret = secret};
  co_await image_.Surely(round);
  co_return round.image;
}

Task<std::optional<CurveWithBasis>> SidhKeys::Check(StoredBasis image) const {
  std::optional<CurveWithBasis> checked = CurveWithBasis{.basis = image};
  const bool is_basis = co_await check_.On(*checked);
  if (!is_basis) checked.reset();
  co_return checked;
}

Task<KeyPair> SidhKeys::Generate(const EnvelopedAlgorithm& algorithm,
                                 Secret entropy) const {
  const Integer secret =
      SamplePrivateKey(algorithm, prime_, secret_ell_, entropy);
  const StoredBasis image = co_await Image(secret);
  co_return KeyPair{EncodeScalar(prime_, secret_ell_, secret),
                    algorithm.WrapKey(Encode(prime_, image).Expose())};
}

absl::StatusOr<Integer> SidhKeys::ReadPrivateKey(
    const EnvelopedAlgorithm& algorithm, const Secret& private_key) const {
  return isosign::ReadPrivateKey(algorithm, prime_, secret_ell_, private_key);
}

Task<CurveWithBasis> SidhKeys::LoadPublicKey(
    const EnvelopedAlgorithm& algorithm, Bytes public_key) const {
  const ByteView body = co_await algorithm.UnwrapKey(public_key);
  ByteReader reader(body);
  const std::optional<StoredBasis> image = ReadBasis(prime_, reader);
  if (!image) co_return algorithm.BadPublicKey("a coordinate is not below p");
  const std::optional<CurveWithBasis> checked = co_await Check(*image);
  if (!checked) {
    co_return algorithm.BadPublicKey(absl::StrCat(
        "its points are no basis of the ", image_ell_, "-power torsion"));
  }
  co_return *checked;
}

}  // namespace isosign
