#include "core/quaternion/quaternion.h"

#include <algorithm>

namespace isosign::quaternion {

Quaternion DivideExactly(const Quaternion& a, const Divisor& n) {
  const auto divide = [&](const Int& part) { return n.Quotient(part); };
  return {EachPart(a.u, divide), EachPart(a.v, divide)};
}

Algebra::Algebra(const Prime& prime)
    : p_(Divisor::OfFullWidth(Int::FromInteger(prime.p, prime.bits))) {}

// j·z = conj(z)·j for a Gaussian integer z.
Quaternion Algebra::Multiply(const Quaternion& a, const Quaternion& b) const {
  return {(a.u * b.u - a.v * Conjugate(b.v) * p_.value()) >> 1,
          (a.u * b.v + a.v * Conjugate(b.u)) >> 1};
}

Int Algebra::Norm(const Quaternion& a) const {
  return (integer::Norm(a.u) + p_.value() * integer::Norm(a.v)) >> 2;
}

// |u|² and p|v|² are each at most four times the norm.
Quaternion Algebra::Narrow(const Quaternion& a, int norm_bits) const {
  const int over_p = std::max(norm_bits - p_.value().bits() + 1, 0);
  return {a.u.Narrow(norm_bits / 2 + 2), a.v.Narrow(over_p / 2 + 2)};
}

}  // namespace isosign::quaternion
