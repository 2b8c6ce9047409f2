// Computes greatest common divisors and modular inverses, in constant time.

#ifndef ISOSIGN_CORE_INTEGER_GCD_H_
#define ISOSIGN_CORE_INTEGER_GCD_H_

#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

// Returns the greatest common divisor, which is never negative. It is 0 only if
// both numbers are.
Int Gcd(const Int& a, const Int& b);

struct Inverse {
  // The inverse, from 0 to modulus - 1. It is meaningless unless `exists` is 1.
  Int value;
  uint64_t exists;
};

// Returns 1/a modulo an odd modulus of at least 3, for 0 ≤ a < modulus. Both
// numbers may be secret.
Inverse InvertModulo(const Int& a, const Int& modulus);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_GCD_H_
