// Left ideals of the maximal order O0, as lattices of rank 2 over the Gaussian
// integers, in constant time. See "Quaternions and ideals" in
// docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_QUATERNION_IDEAL_H_
#define ISOSIGN_CORE_QUATERNION_IDEAL_H_

#include <optional>
#include <string_view>

#include "core/integer/form.h"
#include "core/integer/limits.h"
#include "core/quaternion/quaternion.h"

namespace isosign::quaternion {

using integer::Limits;
using Coefficients = integer::Pair<Gaussian>;

// The second vector of a reduced ideal may have a value this many bits above
// √p. About one random ideal in 2^64 has more.
inline constexpr int kSkewBits = 32;

// The fewest bits that an ideal's norm can have, if its class is within that
// limit.
int LeastNormBits(const Algebra& algebra);

// The ideal with the basis `norm` and (rho + j)/2. The real part of rho is
// even, the imaginary part is odd, and neither is larger than twice the norm.
struct InertIdeal {
  Int norm;
  Gaussian rho;
};

struct Ideal {
  // The inert ideal's norm has at least `least_norm_bits` bits.
  static Ideal FromInert(const Algebra& algebra, const InertIdeal& inert,
                         int least_norm_bits);

  // x·v + y·w.
  Quaternion Element(const Coefficients& c) const { return c.x * v + c.y * w; }

  Int norm;
  Quaternion v, w;
  // The norm of x·v + y·w, divided by the ideal's norm.
  integer::Form<Gaussian> form;
};

// The same ideal in its one reduced basis whose v.u and form.b lie in the first
// quadrant. `name` is the name of the count of steps.
std::optional<Ideal> Reduce(const Algebra& algebra, const Ideal& ideal,
                            std::string_view name, const Limits& limits);

// The elements x·v + y·w with x·a + y·b ≡ 0 modulo n, where gcd(a, b) is prime
// to n. The caller knows that they form an ideal, whose norm is n times as
// large. `name` is the name of the count of steps.
std::optional<Ideal> Restrict(const Ideal& ideal, const Gaussian& a,
                              const Gaussian& b, const Divisor& n,
                              std::string_view name, const Limits& limits);

// I·conj(β)/nrd(I), for the element β of a reduced ideal I that has these
// coefficients. Its basis is reduced too. `norm` is the form's value at β.
Ideal Equivalent(const Algebra& algebra, const Ideal& reduced,
                 const Coefficients& beta, const Int& norm);

// Equivalent for β = v, which gives the least norm in the class.
InertIdeal ShortestEquivalent(const Algebra& algebra, const Ideal& reduced);

// The inert form of an ideal of odd prime norm, with rho's parts from 0 to
// twice the norm. The ideal came from Equivalent, for small coefficients.
InertIdeal ToInert(const Ideal& ideal);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_IDEAL_H_
