#include "core/curve/start.h"

#include <tuple>
#include <utility>

#include "core/base/check.h"
#include "core/curve/ladder.h"
#include "core/field/field_context.h"
#include "core/field/roots.h"

namespace isosign {
namespace {

// The helpers below work on public values, for a single round.

Fp2 Quotient(const Fraction& fraction) {
  Mask defined(fraction.numerator.field(), true);
  return Inverter().Divide(defined, fraction)[0];
}

// Returns x(Q) if `is_q`, and otherwise x(P), by the rule in start.h.
Fp2 FindGenerator(const Field& field, int ell, bool is_q) {
  const Curve curve = StartCurve(field);
  const Fp2 a = Fp2::Constant(field, field.prime().StartCoefficient());
  // For A = 0, the points at k + i all lie above one point of order 2.
  const uint64_t imaginary = field.prime().StartCoefficient() == 0 ? 2 : 1;
  for (uint64_t k = 0;; ++k) {
    ISOSIGN_CHECK(IsLess(k, field.prime().p));
    const Fp2 x = Fp2::Broadcast(field, {k, ell == 2 ? imaginary : 0});
    Point point = Point::Affine(x);
    if (ell == 2) {
      point = ClearCofactor(curve, point, 2);
    } else {
      if (IsSquare(Real(YSquared(a, x))).AllVartime() == is_q) continue;
      const int other = ell == 3 ? 5 : 3;
      point =
          MultiplyByPower(curve, point, other, field.prime().Exponent(other));
      point = MultiplyByPower(curve, point, 2, field.prime().a - 1);
    }
    const Point base = Base(curve, point, ell);
    if (HasPrimeOrder(curve, base, ell).AllVartime() &&
        (ell != 2 || base.x.IsZero().AllVartime() == is_q)) {
      return Quotient(X(point));
    }
  }
}

StoredBasis FindBasis(const Field& field, int ell) {
  ISOSIGN_CHECK(field.prime().HasTorsion({ell, 1}));
  const Fp2 a = Fp2::Constant(field, field.prime().StartCoefficient());
  const Fp2 p = FindGenerator(field, ell, false);
  const Fp2 q = FindGenerator(field, ell, true);
  Inverter inverter;
  return AffineBasis{p, q, GreaterOfSumAndDifference(inverter, a, p, q)}
      .Values()[0];
}

const FixedLadder& StartLadder(const Field& field, int ell, bool exchanged) {
  static constexpr TableId<std::tuple<const Kernels*, int, bool>, FixedLadder>
      kLadders;
  return field.context().Table(
      kLadders, {&field.kernels(), ell, exchanged}, [&] {
        StoredBasis basis = StoredStartBasis(field, ell);
        if (exchanged)
          std::swap(basis.p, basis.q);  // x(P - Q) is also x(Q - P).
        return FixedLadder(
            field, {static_cast<uint64_t>(field.prime().StartCoefficient())},
            basis, field.prime().ScalarBits(ell));
      });
}

}  // namespace

Curve StartCurve(const Field& field) {
  return Curve::WithCoefficient(
      Fp2::Constant(field, field.prime().StartCoefficient()));
}

const StoredBasis& StoredStartBasis(const Field& field, int ell) {
  static constexpr TableId<std::pair<const Prime*, int>, StoredBasis> kBases;
  return field.context().Table(kBases, {&field.prime(), ell},
                               [&] { return FindBasis(field.Scalar(1), ell); });
}

Basis StartBasis(const Field& field, int ell) {
  return Basis::Broadcast(field, StoredStartBasis(field, ell));
}

Point StartKernel(const Field& field, int ell,
                  std::span<const Integer> scalars) {
  return StartLadder(field, ell, false).Run(field, scalars);
}

Point StartKernel(const Field& field, int ell, std::span<const Integer> scalars,
                  const Mask& exchanged) {
  return StartLadder(field, ell, false)
      .RunEither(field, scalars, StartLadder(field, ell, true), exchanged);
}

}  // namespace isosign
