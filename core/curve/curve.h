// Montgomery curves y² = x³ + Ax² + x over Fp², and their points up to sign:
// one of each for every round of a batch. All in constant time.

#ifndef ISOSIGN_CORE_CURVE_CURVE_H_
#define ISOSIGN_CORE_CURVE_CURVE_H_

#include <cstddef>
#include <utility>

#include "core/field/field.h"
#include "core/field/inverter.h"

namespace isosign {

// x = X/Z. The identity is (X : 0). A formula that is given what it cannot
// handle answers (0 : 0), which is no point and passes no test of order.
struct Point {
  static Point Affine(Fp2 x) {
    Fp2 one = Fp2::Constant(x.field(), 1);
    return {std::move(x), std::move(one)};
  }

  // To and from the layout of kernels.h.
  void ReadGroup(size_t index, Limb* out) const;
  void WriteGroup(size_t index, const Limb* limbs);

  Fp2 x;
  Fp2 z;
};

// (A + 2)/4 = plus/c4.
struct Curve {
  static Curve WithCoefficient(const Fp2& a);
  static Curve WithCoefficient(const Fraction& a);

  const Field& field() const { return plus.field(); }
  void ReadGroup(size_t index, Limb* out) const;
  void WriteGroup(size_t index, const Limb* limbs);

  Fp2 plus;
  Fp2 c4;
};

inline Fraction X(const Point& point) { return {point.x, point.z}; }
Fraction Coefficient(const Curve& curve);
// 256(A² - 3)³/(A² - 4).
Fraction JInvariant(const Curve& curve);
// x³ + Ax² + x: a square if x is on the curve, and not if it is on the twist.
Fp2 YSquared(const Fp2& a, const Fp2& x);

Mask IsSmooth(const Curve& curve);
// For smooth curves.
Mask HaveSameJ(const Curve& left, const Curve& right);
Mask IsIdentity(const Point& point);
// Whether two points are equal up to sign.
Mask HaveSameX(const Point& p, const Point& q);
Point Select(const Mask& mask, const Point& if_set, const Point& if_clear);

// [ℓ^times]point, for ℓ = 2, 3 or 5.
Point MultiplyByPower(const Curve& curve, Point point, int ell, int times);
// [(p + 1)/ℓ^e]point, with ℓ^e the power of ℓ in p + 1.
Point ClearCofactor(const Curve& curve, Point point, int ell);
// [ℓ^(e - 1)]point, which has order ℓ exactly when `point` has order ℓ^e.
Point Base(const Curve& curve, const Point& point, int ell);
// The same two for a smaller power of ℓ.
Point ClearToOrder(const Curve& curve, Point point, PrimePower order);
Point BaseOfOrder(const Curve& curve, const Point& point, PrimePower order);
// Whether the order is the prime ℓ itself.
Mask HasPrimeOrder(const Curve& curve, const Point& point, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_CURVE_H_
