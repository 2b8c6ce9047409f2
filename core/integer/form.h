// Reduces lattices of rank 2 over the integers or the Gaussian integers, in a
// fixed number of iterations. `Ring` is Int or Gaussian.

#ifndef ISOSIGN_CORE_INTEGER_FORM_H_
#define ISOSIGN_CORE_INTEGER_FORM_H_

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/integer/divisor.h"
#include "core/integer/gaussian.h"
#include "core/integer/limits.h"

namespace isosign::integer {

// The coefficients of the vector x·v + y·w, for a basis (v, w).
template <class Ring>
struct Pair {
  Ring x, y;
};

// A basis, whose two vectors are written in terms of another basis.
template <class Ring>
struct PairBasis {
  Pair<Ring> v, w;
};

// The quadratic form a|x|² + Re(conj(x)·y·b) + c|y|², which is never negative.
template <class Ring>
struct Form {
  int bits() const { return std::max({a.bits(), b.bits(), c.bits()}); }

  // Returns the form's value at one vector.
  Int At(const Pair<Ring>& p) const {
    return a * Norm(p.x) + Dot(p.x, p.y * b) + c * Norm(p.y);
  }
  // Returns the same form in another basis.
  Form In(const PairBasis<Ring>& basis) const {
    const auto& [v, w] = basis;
    return {At(v),
            Conjugate(v.x) * (w.x * (a << 1) + w.y * b) +
                Conjugate(v.y) * (w.x * Conjugate(b) + w.y * (c << 1)),
            At(w)};
  }

  Int a;
  Ring b;
  Int c;
};

// A reduced form, and the basis in which the original form becomes it. A
// reduced form has a ≤ c, and no part of b is larger than a in absolute value.
template <class Ring>
struct Reduction {
  Form<Ring> form;
  PairBasis<Ring> basis;
};

// Reduces `form` by Gauss's algorithm. It runs enough iterations for the least
// value to fall from the form's width to `least_bits` bits, and returns nullopt
// if the form is not reduced by then. `name` identifies that count of
// iterations to `limits`. No iteration's quotient may exceed
// Divisor::kShortBits bits.
template <class Ring>
std::optional<Reduction<Ring>> Reduce(const Form<Ring>& form, int least_bits,
                                      std::string_view name,
                                      const Limits& limits);

// The kernel of a linear map: the lattice of the pairs (x, y) with
// x·a + y·b ≡ 0 modulo some number.
template <class Ring>
struct Kernel {
  // Two pairs of the lattice, whose entries are at most two bits wider than the
  // modulus. They span the whole lattice if gcd(a, b) is coprime to the
  // modulus.
  PairBasis<Ring> basis;
  // A pair for which x·a + y·b is a gcd of a and b.
  Pair<Ring> bezout;
};

// Returns the lattice of the pairs with x·a + y·b ≡ 0 modulo `modulus`. a and b
// are first reduced by the modulus, and must not both become 0. Returns nullopt
// if Reduce does, to which it passes `name`.
template <class Ring>
std::optional<Kernel<Ring>> SolveCongruence(const Ring& a, const Ring& b,
                                            const Divisor& modulus,
                                            std::string_view name,
                                            const Limits& limits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_FORM_H_
