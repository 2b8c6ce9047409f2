// Computes powers, tests for squares and takes square roots, in constant time.

#ifndef ISOSIGN_CORE_FIELD_ROOTS_H_
#define ISOSIGN_CORE_FIELD_ROOTS_H_

#include "core/field/field.h"

namespace isosign {

// Returns base^exponent. The exponent must be public.
Fp Power(const Fp& base, const Integer& exponent);

// These return the rounds in which `a` is a square. Zero counts as a square.
Mask IsSquare(const Fp& a);
Mask IsSquare(const Fp2& a);

// Returns a square root of `a` if it has one. To find out whether it has,
// square the result. Which of the two roots is returned depends only on `a`.
Fp2 SquareRoot(const Fp2& a);

// Chooses between two conventions for the sign of a square root. The formula
// for the root has two cases. Formats that specify a root agree on the first
// case, and differ in the sign of the second.
enum class RootSign { kPlusI, kMinusI };
// Returns the square root in the given convention. SquareRoot uses kPlusI.
Fp2 SquareRootWithSign(const Fp2& a, RootSign sign);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_ROOTS_H_
