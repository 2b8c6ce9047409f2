#include "core/torsion/scalars.h"

#include <utility>

#include "core/base/check.h"
#include "core/field/field_context.h"

namespace isosign {
namespace {

// Returns floor(2^exponent / divisor), by long division. The divisor must be
// above 1.
Integer DividePowerOfTwo(int exponent, const Integer& divisor) {
  Integer quotient = 0;
  Integer remainder = 1;
  for (int i = 0; i < exponent; ++i) {
    remainder = remainder * 2;
    quotient = quotient * 2 + (1 - IsLess(remainder, divisor));
    remainder = SubtractIfAtLeast(remainder, divisor);
  }
  return quotient;
}

}  // namespace

Scalars::Scalars(const Prime& prime, int ell)
    : exponent_(prime.Exponent(ell)),
      order_(prime.Order(ell)),
      top_power_(TimesPower(1, ell, exponent_ - 1)),
      bits_(order_.BitLengthVartime()),
      reciprocal_(DividePowerOfTwo(2 * bits_, order_)) {
  ISOSIGN_CHECK(ell == 2 || (ell == 3 && 2 * bits_ + 2 <= Integer::kBits));
}

const Scalars& Scalars::Of(const Prime& prime, int ell) {
  static constexpr TableId<std::pair<const Prime*, int>, Scalars> kScalars;
  return FieldContext::Default().Table(kScalars, {&prime, ell},
                                       [&] { return Scalars(prime, ell); });
}

Integer Scalars::Reduce(const Integer& x) const {
  // For a power of 2, it does no harm that a product has wrapped around.
  if (order_.Bits(0, 1) == 0) return x.LowBits(exponent_);
  // Barrett's reduction: the estimate of the quotient is at most 2 too small.
  const Integer quotient = ((x >> (bits_ - 1)) * reciprocal_) >> (bits_ + 1);
  return SubtractIfAtLeast(SubtractIfAtLeast(x - quotient * order_, order_),
                           order_);
}

Integer Scalars::Add(const Integer& x, const Integer& y) const {
  return SubtractIfAtLeast(x + y, order_);
}

Integer Scalars::Subtract(const Integer& x, const Integer& y) const {
  return SubtractIfAtLeast(x + order_ - y, order_);
}

Integer Scalars::Multiply(const Integer& x, const Integer& y) const {
  return Reduce(x * y);
}

uint64_t Scalars::IsUnit(const Integer& x) const {
  return 1 - IsEqual(Multiply(x, top_power_), 0);
}

// Modulo 2 or 3 a unit is its own inverse, and each Newton iteration doubles
// the number of correct digits.
Integer Scalars::Invert(const Integer& x) const {
  Integer inverse = x;
  for (int digits = 1; digits < exponent_; digits *= 2) {
    inverse = Multiply(inverse, Subtract(2, Multiply(x, inverse)));
  }
  return inverse;
}

Coordinates Scalars::Multiply(const Integer& factor,
                              const Coordinates& point) const {
  return {Multiply(factor, point.p), Multiply(factor, point.q)};
}

Matrix Scalars::Multiply(const Integer& factor, const Matrix& matrix) const {
  return {Multiply(factor, matrix.p), Multiply(factor, matrix.q)};
}

Coordinates Scalars::Apply(const Matrix& matrix,
                           const Coordinates& point) const {
  const Coordinates first = Multiply(point.p, matrix.p);
  const Coordinates second = Multiply(point.q, matrix.q);
  return {Add(first.p, second.p), Add(first.q, second.q)};
}

Integer Scalars::Determinant(const Matrix& matrix) const {
  return Subtract(Multiply(matrix.p.p, matrix.q.q),
                  Multiply(matrix.p.q, matrix.q.p));
}

Matrix Scalars::Invert(const Matrix& matrix) const {
  const Matrix adjugate = {{matrix.q.q, Negate(matrix.p.q)},
                           {Negate(matrix.q.p), matrix.p.p}};
  return Multiply(Invert(Determinant(matrix)), adjugate);
}

}  // namespace isosign
