// Computes how quaternions, as endomorphisms of the start curve E0, act on its
// 2^f-torsion. See "From an ideal to its curve" in
// docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_ENDOMORPHISMS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_ENDOMORPHISMS_H_

#include "core/curve/basis.h"
#include "core/quaternion/quaternion.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

// The matrices of the endomorphisms i, j and k in the basis (P0, Q0), from
// which that of any other follows.
class Endomorphisms {
 public:
  // Returns the shared instance for `prime`. The matrices are derived from the
  // published basis at first use, by pairings.
  static const Endomorphisms& Of(const Prime& prime);

  // Returns (P0, Q0).
  const StoredBasis& basis() const { return basis_; }
  // Returns the logarithm of the pairing of P0 and Q0, to the base that
  // torsion/logarithm.h uses.
  const Integer& pairing_logarithm() const { return pairing_logarithm_; }
  // Returns the arithmetic modulo 2^f.
  const Scalars& scalars() const { return scalars_; }

  // Returns the matrix of an element of O0, in constant time. The columns are
  // the images of P0 and Q0. The entries are right only modulo 2^(f-1), and the
  // top bit of each is set to 0.
  Matrix MatrixOf(const quaternion::Quaternion& element) const;

  // Maps a point's coordinates to a Gaussian integer, in such a way that the
  // endomorphism i becomes multiplication by i. The result is zero only for the
  // identity.
  quaternion::Gaussian AsGaussian(const Coordinates& point) const;

  // Returns the product of two matrices modulo 2^f.
  Matrix Multiply(const Matrix& left, const Matrix& right) const;
  // Returns `value` modulo 2^f.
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
