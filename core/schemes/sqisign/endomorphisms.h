// How quaternions act on the 2^f-torsion of the start curve. See "From an ideal
// to its curve" in docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_ENDOMORPHISMS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_ENDOMORPHISMS_H_

#include "core/curve/basis.h"
#include "core/quaternion/quaternion.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

class Endomorphisms {
 public:
  // They are derived from the published basis at first use, by pairings.
  static const Endomorphisms& Of(const Prime& prime);

  // (P0, Q0).
  const StoredBasis& basis() const { return basis_; }
  // The logarithm of their pairing, to the base that torsion/logarithm.h uses.
  const Integer& pairing_logarithm() const { return pairing_logarithm_; }
  // The arithmetic modulo 2^f.
  const Scalars& scalars() const { return scalars_; }

  // The images of P0 and Q0 under an element of O0, in constant time. The top
  // bit of each entry is 0, and may be wrong.
  Matrix MatrixOf(const quaternion::Quaternion& element) const;

  // A point's coordinates as a Gaussian integer, such that the endomorphism i
  // multiplies it by i. It is zero only for the identity.
  quaternion::Gaussian AsGaussian(const Coordinates& point) const;

  // The product of two matrices, and an integer, modulo 2^f.
  Matrix Multiply(const Matrix& left, const Matrix& right) const;
  Integer Reduce(const quaternion::Int& value) const;

 private:
  explicit Endomorphisms(const Prime& prime);

  int bits_;
  const Scalars& scalars_;
  StoredBasis basis_;
  Integer pairing_logarithm_;
  Matrix i_, j_, k_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_ENDOMORPHISMS_H_
