// Represents left ideals of the maximal order O0 as lattices of rank 2 over the
// Gaussian integers. Everything takes constant time. See "Quaternions and
// ideals" in docs/specifications/sqisign-signing.md.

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

// The limit on how skewed a reduced ideal may be: the form's value at its
// second vector may exceed √p by this many bits. About one random ideal in 2^64
// exceeds the limit.
inline constexpr int kSkewBits = 32;

// Returns the fewest bits that an ideal's norm can have, if the ideal's class
// is within kSkewBits.
int LeastNormBits(const Algebra& algebra);

// An inert ideal, which has the basis `norm` and (rho + j)/2. The real part of
// rho is even, the imaginary part is odd, and neither is larger than twice the
// norm.
struct InertIdeal {
  Int norm;
  Gaussian rho;
};

// A left ideal, as its norm, a basis (v, w) and the form in that basis.
struct Ideal {
  // Converts an inert ideal, whose norm must have at least `least_norm_bits`
  // bits.
  static Ideal FromInert(const Algebra& algebra, const InertIdeal& inert,
                         int least_norm_bits);

  // Returns the element x·v + y·w.
  Quaternion Element(const Coefficients& c) const { return c.x * v + c.y * w; }

  Int norm;
  Quaternion v, w;
  // The form whose value at (x, y) is the norm of x·v + y·w, divided by the
  // ideal's norm.
  integer::Form<Gaussian> form;
};

// Returns the same ideal in the one reduced basis whose v.u and form.b lie in
// the first quadrant. Returns nullopt if a limit is exceeded. `name` identifies
// the count of iterations to `limits`.
std::optional<Ideal> Reduce(const Algebra& algebra, const Ideal& ideal,
                            std::string_view name, const Limits& limits);

// Returns the ideal of the elements x·v + y·w with x·a + y·b ≡ 0 modulo n,
// where gcd(a, b) is coprime to n. The caller must know that they form an
// ideal, whose norm is n times as large. Returns nullopt if a limit is
// exceeded. `name` identifies the count of iterations to `limits`.
std::optional<Ideal> Restrict(const Ideal& ideal, const Gaussian& a,
                              const Gaussian& b, const Divisor& n,
                              std::string_view name, const Limits& limits);

// Returns the equivalent ideal I·conj(β)/nrd(I), where I is `reduced`, and β is
// its element with the coefficients `beta`. The result's basis is reduced too.
// `norm` must be the form's value at β.
Ideal Equivalent(const Algebra& algebra, const Ideal& reduced,
                 const Coefficients& beta, const Int& norm);

// Returns the equivalent ideal for β = v, which has the least norm in the
// class.
InertIdeal ShortestEquivalent(const Algebra& algebra, const Ideal& reduced);

// Returns the inert form of an ideal of odd prime norm, with rho's parts from 0
// to twice the norm. The ideal must have come from Equivalent, for small
// coefficients.
InertIdeal ToInert(const Ideal& ideal);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_IDEAL_H_
