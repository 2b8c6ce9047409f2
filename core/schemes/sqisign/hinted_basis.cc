#include "core/schemes/sqisign/hinted_basis.h"

#include <utility>
#include <vector>

#include "core/curve/multiples.h"
#include "core/field/roots.h"

namespace isosign::sqisign {
namespace {

// The point at x = hA, or at x = -A/(1 + hi) if A is a square.
Point HintedPoint(const Fp2& a, std::span<const Hint> hints) {
  const Field& field = a.field();
  std::vector<Element> numerators;
  std::vector<Element> denominators;
  for (const Hint& hint : hints) {
    const uint64_t h = hint.h;
    numerators.push_back({hint.a_is_square ? field.prime().p - 1 : h});
    denominators.push_back({1, hint.a_is_square ? h : 0});
  }
  return {Fp2(field, numerators) * a, Fp2(field, denominators)};
}

}  // namespace

Point Difference(const Fp2& a, const Point& r, const Point& s) {
  const Fp2 xx = r.x * s.x;
  const Fp2 zz = r.z * s.z;
  const Fp2 xz = r.x * s.z;
  const Fp2 zx = r.z * s.x;
  const Fp2 scale = Square(Conjugate(xz - zx));
  const Fp2 b_xx = Square(xx - zz) * scale;
  const Fp2 b_xz = ((xx + zz) * (xz + zx) + Twice(a * xx * zz)) * scale;
  const Fp2 b_zz = Square(xz - zx) * scale;
  return {b_xz - SquareRoot(Square(b_xz) - b_xx * b_zz, RootSign::kMinusI),
          b_zz};
}

Basis HintedBasis(const Fp2& a, std::span<const Hint> hints, int torsion) {
  const Prime& prime = a.field().prime();
  const Curve curve = Curve::WithCoefficient(a);
  const Fp2 a24 = A24(a);
  const auto clear_cofactor = [&](const Point& point) {
    return DoubleAffine(a24, ClearCofactor(curve, point, 2), prime.a - torsion);
  };
  const Point first = HintedPoint(a, hints);
  Point r = clear_cofactor(first);
  Point s = clear_cofactor({-(first.x + a * first.z), first.z});
  Point q = Difference(a, r, s);
  return {.p = std::move(r), .q = std::move(q), .difference = std::move(s)};
}

}  // namespace isosign::sqisign
