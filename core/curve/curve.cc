#include "core/curve/curve.h"

#include "core/base/check.h"
#include "core/curve/multiples.h"

namespace isosign {

void Point::ReadGroup(size_t index, Limb* out) const {
  x.ReadGroup(index, out);
  z.ReadGroup(index, out + x.group_limbs());
}

void Point::WriteGroup(size_t index, const Limb* limbs) {
  x.WriteGroup(index, limbs);
  z.WriteGroup(index, limbs + x.group_limbs());
}

Curve Curve::WithCoefficient(const Fp2& a) {
  return {a + 2, Fp2::Constant(a.field(), 4)};
}

Curve Curve::WithCoefficient(const Fraction& a) {
  const Fp2 c2 = Twice(a.denominator);
  return {a.numerator + c2, Twice(c2)};
}

void Curve::ReadGroup(size_t index, Limb* out) const {
  plus.ReadGroup(index, out);
  c4.ReadGroup(index, out + plus.group_limbs());
}

void Curve::WriteGroup(size_t index, const Limb* limbs) {
  plus.WriteGroup(index, limbs);
  c4.WriteGroup(index, limbs + plus.group_limbs());
}

Fraction Coefficient(const Curve& curve) {
  return {Twice(Twice(curve.plus) - curve.c4), curve.c4};
}

Fraction JInvariant(const Curve& curve) {
  const auto [a, c] = Coefficient(curve);
  const Fp2 aa = Square(a);
  const Fp2 cc = Square(c);
  const Fp2 discriminant = aa - Twice(Twice(cc));
  return {256 * Cube(discriminant + cc), Square(cc) * discriminant};
}

Fp2 YSquared(const Fp2& a, const Fp2& x) { return ((x + a) * x + 1) * x; }

Mask IsSmooth(const Curve& curve) {
  // A curve is smooth if A ≠ -2, A ≠ 2 and C ≠ 0.
  return ~(curve.plus * (curve.plus - curve.c4) * curve.c4).IsZero();
}

Mask HaveSameJ(const Curve& left, const Curve& right) {
  const Fraction j = JInvariant(left);
  const Fraction k = JInvariant(right);
  return IsEqual(j.numerator * k.denominator, k.numerator * j.denominator);
}

Mask IsIdentity(const Point& point) {
  return point.z.IsZero() & ~point.x.IsZero();
}

Mask HaveSameX(const Point& p, const Point& q) {
  return IsEqual(p.x * q.z, q.x * p.z);
}

Point Select(const Mask& mask, const Point& if_set, const Point& if_clear) {
  return {Select(mask, if_set.x, if_clear.x),
          Select(mask, if_set.z, if_clear.z)};
}

Point MultiplyByPower(const Curve& curve, Point point, int ell, int times) {
  if (times == 0) return point;
  const Field& field = curve.field();
  ISOSIGN_CHECK(field.prime().HasDegree(ell));
  LimbBuffer curve_limbs(4 * field.fp_limbs());
  LimbBuffer limbs(4 * field.fp_limbs());
  for (size_t g = 0; g < field.groups(); ++g) {
    curve.ReadGroup(g, curve_limbs.data());
    point.ReadGroup(g, limbs.data());
    field.kernels().OfDegree(ell).multiply(limbs.data(), limbs.data(),
                                           curve_limbs.data(), times);
    point.WriteGroup(g, limbs.data());
  }
  return point;
}

Point ClearToOrder(const Curve& curve, Point point, PrimePower order) {
  const Prime& prime = curve.field().prime();
  ISOSIGN_CHECK(prime.HasTorsion(order));
  if (prime.cofactor > 1) {
    point = MultiplyByConstant(curve, point, prime.cofactor);
  }
  for (const int ell : {5, 3, 2}) {
    const int kept = ell == order.ell ? order.exponent : 0;
    point = MultiplyByPower(curve, std::move(point), ell,
                            prime.Exponent(ell) - kept);
  }
  return point;
}

Point BaseOfOrder(const Curve& curve, const Point& point, PrimePower order) {
  ISOSIGN_CHECK(curve.field().prime().HasTorsion(order));
  return MultiplyByPower(curve, point, order.ell, order.exponent - 1);
}

Point ClearCofactor(const Curve& curve, Point point, int ell) {
  return ClearToOrder(curve, std::move(point),
                      curve.field().prime().FullPower(ell));
}

Point Base(const Curve& curve, const Point& point, int ell) {
  return BaseOfOrder(curve, point, curve.field().prime().FullPower(ell));
}

Mask HasPrimeOrder(const Curve& curve, const Point& point, int ell) {
  return ~point.z.IsZero() & IsIdentity(MultiplyByPower(curve, point, ell, 1));
}

}  // namespace isosign
