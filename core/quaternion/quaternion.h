// Provides arithmetic on the quaternions with i² = -1, j² = -p and k = ij, in
// constant time. See "Quaternions and ideals" in
// docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_QUATERNION_QUATERNION_H_
#define ISOSIGN_CORE_QUATERNION_QUATERNION_H_

#include <cstdint>

#include "core/field/prime.h"
#include "core/integer/divisor.h"
#include "core/integer/gaussian.h"

namespace isosign::quaternion {

using integer::Divisor;
using integer::Gaussian;
using integer::Int;

// The quaternion (u + v·j)/2. Every element of the maximal order O0 has this
// shape.
struct Quaternion {
  Gaussian u, v;
};

inline Quaternion operator+(const Quaternion& a, const Quaternion& b) {
  return {a.u + b.u, a.v + b.v};
}
// A Gaussian integer multiplies from the left.
inline Quaternion operator*(const Gaussian& z, const Quaternion& a) {
  return {z * a.u, z * a.v};
}
inline Quaternion operator*(const Int& n, const Quaternion& a) {
  return {a.u * n, a.v * n};
}
inline Quaternion Conjugate(const Quaternion& a) {
  return {Conjugate(a.u), -a.v};
}
inline Quaternion Select(uint64_t bit, const Quaternion& if_one,
                         const Quaternion& if_zero) {
  return {Select(bit, if_one.u, if_zero.u), Select(bit, if_one.v, if_zero.v)};
}

// Returns a/n, where n divides both u and v.
Quaternion DivideExactly(const Quaternion& a, const Divisor& n);

// The quaternion algebra of one prime. It has the operations that depend on p.
class Algebra {
 public:
  explicit Algebra(const Prime& prime);

  const Divisor& p() const { return p_; }
  // Returns the width of √p. Every class of ideals has an ideal whose norm fits
  // that width.
  int root_bits() const { return (p_.value().bits() + 1) / 2; }

  // Returns a·b, which must lie in O0.
  Quaternion Multiply(const Quaternion& a, const Quaternion& b) const;
  // Returns the reduced norm nrd(a) of an element of O0.
  Int Norm(const Quaternion& a) const;
  // Returns the same quaternion, narrowed to the widths that suffice for a norm
  // of `norm_bits` bits.
  Quaternion Narrow(const Quaternion& a, int norm_bits) const;

 private:
  Divisor p_;
};

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_QUATERNION_H_
