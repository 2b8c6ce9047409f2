// Defines the primes of the theta family: kP324, kP500 and kP664.

#ifndef ISOSIGN_CORE_FIELD_THETA_PRIMES_H_
#define ISOSIGN_CORE_FIELD_THETA_PRIMES_H_

#include "core/field/prime.h"

namespace isosign {

#define ISOSIGN_THETA_PRIME(bits, cofactor, f) \
  inline constexpr Prime kP##f = Prime::ForTheta("p" #f, cofactor, f);
#include "core/field/theta_primes.def"
#undef ISOSIGN_THETA_PRIME

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_THETA_PRIMES_H_
