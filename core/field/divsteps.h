// Computes modular inverses in constant time, by the division steps (divsteps)
// of Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion" (2019).

#ifndef ISOSIGN_CORE_FIELD_DIVSTEPS_H_
#define ISOSIGN_CORE_FIELD_DIVSTEPS_H_

#include "core/field/integer.h"

namespace isosign {

// Returns 1/x modulo `modulus`, which is public, odd and at most 1016 bits
// long. x must be below the modulus and coprime to it, except that zero gives
// zero.
Integer InvertModulo(const Integer& x, const Integer& modulus);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_DIVSTEPS_H_
