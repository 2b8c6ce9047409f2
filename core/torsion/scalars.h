// Provides arithmetic modulo ℓ^e for ℓ = 2 or 3, and the linear algebra of the
// ℓ^e-torsion. Everything takes constant time.

#ifndef ISOSIGN_CORE_TORSION_SCALARS_H_
#define ISOSIGN_CORE_TORSION_SCALARS_H_

#include <cstdint>

#include "core/field/integer.h"
#include "core/field/prime.h"

namespace isosign {

// The coordinates of the point [p]P + [q]Q, for a basis (P, Q).
struct Coordinates {
  Integer p;
  Integer q;
};

// The coordinates of the two points of one basis in another.
struct Matrix {
  Coordinates p;
  Coordinates q;
};

// The ring of integers modulo ℓ^e. Operands and results are below ℓ^e.
class Scalars {
 public:
  // Returns the ring for the power of ℓ in p + 1. It is built at first use.
  static const Scalars& Of(const Prime& prime, int ell);

  const Integer& order() const { return order_; }

  // Returns x modulo ℓ^e, for x below (ℓ^e)².
  Integer Reduce(const Integer& x) const;
  Integer Add(const Integer& x, const Integer& y) const;
  Integer Subtract(const Integer& x, const Integer& y) const;
  Integer Negate(const Integer& x) const { return Subtract(0, x); }
  Integer Multiply(const Integer& x, const Integer& y) const;
  // Returns 1 if ℓ does not divide x, and 0 if it does.
  uint64_t IsUnit(const Integer& x) const;
  // Returns the inverse of a unit. For any other x, the result is meaningless.
  Integer Invert(const Integer& x) const;

  Coordinates Multiply(const Integer& factor, const Coordinates& point) const;
  Matrix Multiply(const Integer& factor, const Matrix& matrix) const;
  // Returns [point.p]matrix.p + [point.q]matrix.q. This converts coordinates in
  // the basis that the matrix describes to coordinates in the basis that it is
  // written in.
  Coordinates Apply(const Matrix& matrix, const Coordinates& point) const;
  Integer Determinant(const Matrix& matrix) const;
  // Returns the inverse of a matrix whose determinant is a unit.
  Matrix Invert(const Matrix& matrix) const;

 private:
  Scalars(const Prime& prime, int ell);

  int exponent_;
  Integer order_;
  Integer top_power_;  // ℓ^(e - 1)
  int bits_;
  Integer reciprocal_;  // floor(4^bits / ℓ^e)
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_SCALARS_H_
