// Lattices of rank 2 over the integers or the Gaussian integers, and their
// reduction in a fixed number of steps. `Ring` is Int or Gaussian.

#ifndef ISOSIGN_CORE_INTEGER_FORM_H_
#define ISOSIGN_CORE_INTEGER_FORM_H_

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/integer/divisor.h"
#include "core/integer/gaussian.h"
#include "core/integer/limits.h"

namespace isosign::integer {

// The vector x·v + y·w, for a basis (v, w).
template <class Ring>
struct Pair {
  Ring x, y;
};

// Two vectors in terms of another basis.
template <class Ring>
struct PairBasis {
  Pair<Ring> v, w;
};

// a|x|² + Re(conj(x)·y·b) + c|y|², which is never negative.
template <class Ring>
struct Form {
  int bits() const { return std::max({a.bits(), b.bits(), c.bits()}); }

  // The value at one vector.
  Int At(const Pair<Ring>& p) const {
    return a * Norm(p.x) + Dot(p.x, p.y * b) + c * Norm(p.y);
  }
  // The same form in another basis.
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

// A reduced form has a ≤ c, and no part of b is larger than a.
template <class Ring>
struct Reduction {
  Form<Ring> form;
  PairBasis<Ring> basis;
};

// Gauss's reduction. The number of steps is enough for the least value to fall
// from the form's width to `least_bits` bits, and `name` is that count's name.
// No step's quotient may exceed Divisor::kShortBits bits.
template <class Ring>
std::optional<Reduction<Ring>> Reduce(const Form<Ring>& form, int least_bits,
                                      std::string_view name,
                                      const Limits& limits);

// The pairs with x·a + y·b ≡ 0 modulo some number.
template <class Ring>
struct Kernel {
  // Its entries are at most two bits wider than the modulus. It spans the whole
  // kernel if gcd(a, b) is prime to the modulus.
  PairBasis<Ring> basis;
  // A pair for which x·a + y·b is a gcd of a and b.
  Pair<Ring> bezout;
};

// a and b are first reduced by the modulus. They must not both become 0.
template <class Ring>
std::optional<Kernel<Ring>> FindKernel(const Ring& a, const Ring& b,
                                       const Divisor& modulus,
                                       std::string_view name,
                                       const Limits& limits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_FORM_H_
