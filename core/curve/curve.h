// Defines Montgomery curves y² = x³ + Ax² + x over Fp², and their points up to
// sign. A Curve or a Point holds one value for each round of a batch.
// Everything takes constant time.

#ifndef ISOSIGN_CORE_CURVE_CURVE_H_
#define ISOSIGN_CORE_CURVE_CURVE_H_

#include <cstddef>
#include <utility>

#include "core/field/field.h"
#include "core/field/inverter.h"

namespace isosign {

// A point up to sign, with x = X/Z. The identity is (X : 0). A formula returns
// (0 : 0) for an input that it cannot handle. That is not a point, and it fails
// every test of order.
struct Point {
  static Point Affine(Fp2 x) {
    Fp2 one = Fp2::Constant(x.field(), 1);
    return {std::move(x), std::move(one)};
  }

  // These copy one group out of and into the point, in the layout of
  // core/field/kernels.h.
  void ReadGroup(size_t index, Limb* out) const;
  void WriteGroup(size_t index, const Limb* limbs);

  Fp2 x;
  Fp2 z;
};

// A curve in the projective form that the formulas use: (A + 2)/4 = plus/c4.
struct Curve {
  static Curve WithCoefficient(const Fp2& a);
  static Curve WithCoefficient(const Fraction& a);

  const Field& field() const { return plus.field(); }
  void ReadGroup(size_t index, Limb* out) const;
  void WriteGroup(size_t index, const Limb* limbs);

  Fp2 plus;
  Fp2 c4;
};

// Returns the affine x-coordinate, as a fraction.
inline Fraction X(const Point& point) { return {point.x, point.z}; }
// Returns the Montgomery coefficient A.
Fraction Coefficient(const Curve& curve);
// Returns the j-invariant, 256(A² - 3)³/(A² - 4).
Fraction JInvariant(const Curve& curve);
// Returns x³ + Ax² + x. It is a square if x is on the curve, and a non-square
// if x is on the twist.
Fp2 YSquared(const Fp2& a, const Fp2& x);

Mask IsSmooth(const Curve& curve);
// Returns the rounds in which the two curves have the same j-invariant. Both
// must be smooth.
Mask HaveSameJ(const Curve& left, const Curve& right);
Mask IsIdentity(const Point& point);
// Returns the rounds in which the two points are equal up to sign.
Mask HaveSameX(const Point& p, const Point& q);
Point Select(const Mask& mask, const Point& if_set, const Point& if_clear);

// Returns [ℓ^times]point, for ℓ = 2, 3 or 5.
Point MultiplyByPower(const Curve& curve, Point point, int ell, int times);
// Returns [(p + 1)/ℓ^e]point, where ℓ^e is the power of ℓ in p + 1.
Point ClearCofactor(const Curve& curve, Point point, int ell);
// Returns [ℓ^(e - 1)]point, which has order ℓ exactly when `point` has order
// ℓ^e.
Point Base(const Curve& curve, const Point& point, int ell);
// These are ClearCofactor and Base with `order` in the place of ℓ^e. It may be
// a smaller power of ℓ.
Point ClearToOrder(const Curve& curve, Point point, PrimePower order);
Point BaseOfOrder(const Curve& curve, const Point& point, PrimePower order);
// Returns the rounds in which `point` has exactly the prime order ℓ.
Mask HasPrimeOrder(const Curve& curve, const Point& point, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_CURVE_H_
