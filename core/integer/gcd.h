// Greatest common divisors and modular inverses, in constant time.

#ifndef ISOSIGN_CORE_INTEGER_GCD_H_
#define ISOSIGN_CORE_INTEGER_GCD_H_

#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

// The result is not negative. It is 0 only if both numbers are.
Int Gcd(const Int& a, const Int& b);

struct Inverse {
  // From 0 to the modulus less 1. It means nothing unless `exists` is 1.
  Int value;
  uint64_t exists;
};

// 1/a modulo an odd modulus of at least 3, for 0 ≤ a < modulus. Both may be
// secret.
Inverse InvertModulo(const Int& a, const Int& modulus);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_GCD_H_
