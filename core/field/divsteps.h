// Modular inversion in constant time, by the division steps of Bernstein and
// Yang, "Fast constant-time gcd computation and modular inversion" (2019).

#ifndef ISOSIGN_CORE_FIELD_DIVSTEPS_H_
#define ISOSIGN_CORE_FIELD_DIVSTEPS_H_

#include "core/field/integer.h"

namespace isosign {

// 1/x modulo a public odd `modulus` of at most 1016 bits, for x below it and
// prime to it. Zero gives zero.
Integer InvertModulo(const Integer& x, const Integer& modulus);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_DIVSTEPS_H_
