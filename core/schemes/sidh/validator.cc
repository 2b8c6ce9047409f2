#include "core/schemes/sidh/validator.h"

#include <functional>

#include "absl/strings/str_cat.h"
#include "core/curve/supersingular.h"
#include "core/field/roots.h"
#include "core/schemes/sidh/fault.h"
#include "core/torsion/cost.h"

namespace isosign {
namespace {

// Returns whether the fraction n/d lies in Fp, which is so exactly when
// n·conj(d) does.
Mask IsInBaseField(const Fraction& value) {
  return Imaginary(value.numerator * Conjugate(value.denominator)).IsZero();
}

}  // namespace

SidhValidator::SidhValidator(const Prime& prime, int ell)
    : ell_(ell),
      step_(MultiplyCost(prime, 2) + MultiplyCost(prime, 3) +
                2 * MultiplyCost(prime, ell),
            std::bind_front(&SidhValidator::Run, this)) {}

void SidhValidator::Run(const batch::Batch<Round>& batch) const {
  const auto check = std::bind_front(RequireVartime<Round>, std::cref(batch));
  const Basis key = Basis::Load(batch.field(), batch.Gather(&Round::key));
  Mask has_curve(batch.field(), true);
  const auto [a] = batch.inverter().Divide(has_curve, CoefficientThrough(key));
  check(has_curve, "a point has low order: x = 0 is a point of order 2");

  const Curve curve = Curve::WithCoefficient(a);
  check(IsSmooth(curve), "the curve is singular");
  check(IsSupersingular(a), "the curve is ordinary, not supersingular");
  check(~IsInBaseField(JInvariant(curve)), "the curve's j-invariant is in Fp");
  check(IsSquare(YSquared(a, key.p.x)) & IsSquare(YSquared(a, key.q.x)),
        "a point is on the twist, not on the curve");

  // The Weil pairing of P and Q has order ℓ^e exactly when their multiples of
  // order ℓ differ up to sign (the paper's equation 8).
  const Point p = Base(curve, key.p, ell_);
  const Point q = Base(curve, key.q, ell_);
  const std::string order =
      absl::StrCat(ell_, "^", batch.prime().Exponent(ell_));
  check(~IsIdentity(p) & ~IsIdentity(q),
        absl::StrCat("a point has low order, below ", order));
  check(HasPrimeOrder(curve, p, ell_) & HasPrimeOrder(curve, q, ell_),
        absl::StrCat("a point's order does not divide ", order,
                     ": was the key made by our own side?"));
  check(~HaveSameX(p, q), "the points P and Q are dependent");
  if (ell_ == 2) {
    check(q.x.IsZero(), "the point Q does not lie above (0, 0)");
  }
}

Task<Verdict> SidhValidator::Validate(StoredBasis key) const {
  Round round{.key = key};
  const bool passed = co_await step_.On(round);
  co_return passed ? Verdict::Valid() : Verdict::Invalid(round.fault);
}

}  // namespace isosign
