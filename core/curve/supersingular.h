// Tests whether a curve from an untrusted source is in the isogeny class of E0.

#ifndef ISOSIGN_CORE_CURVE_SUPERSINGULAR_H_
#define ISOSIGN_CORE_CURVE_SUPERSINGULAR_H_

#include "core/field/field.h"

namespace isosign {

// Returns the rounds in which y² = x³ + ax² + x is smooth and has (p + 1)²
// points over Fp². The curves must be public. On a real (not a toy) prime, any
// curve costs one multiplication by p + 1 and one test of a square.
//
// This is Sutherland's Monte Carlo test (2012, Algorithm 1), as Costello, Longa
// and Naehrig use it in section 9. Their point is random and must stay secret;
// ours is a hash of `a`, so the answer is the same for everyone, and a curve
// cannot be built around its point. A wrong curve is accepted with probability
// below 2^-128, and below 2^-370 on a real prime.
Mask IsSupersingular(const Fp2& a);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_SUPERSINGULAR_H_
