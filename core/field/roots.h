// Powers, squares and square roots, in constant time.

#ifndef ISOSIGN_CORE_FIELD_ROOTS_H_
#define ISOSIGN_CORE_FIELD_ROOTS_H_

#include "core/field/field.h"

namespace isosign {

// The exponent is public.
Fp Power(const Fp& base, const Integer& exponent);

// Zero counts as a square.
Mask IsSquare(const Fp& a);
Mask IsSquare(const Fp2& a);

// A square root of `a` if it has one: square the result to find out. Which of
// the two roots depends on `a` alone.
Fp2 SquareRoot(const Fp2& a);

// The two roots come from one formula with two cases. Formats that fix a root
// agree on the first case, and differ in the sign of the second.
enum class RootSign { kPlusI, kMinusI };
// SquareRoot(a) is SquareRootWithSign(a, RootSign::kPlusI).
Fp2 SquareRootWithSign(const Fp2& a, RootSign sign);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_ROOTS_H_
