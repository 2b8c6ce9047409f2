// The start curve E0, and its public bases. Its A is the prime's
// StartCoefficient(): 6 in the SIDH family, and 0 in the other.

#ifndef ISOSIGN_CORE_CURVE_START_H_
#define ISOSIGN_CORE_CURVE_START_H_

#include <span>

#include "core/curve/basis.h"

namespace isosign {

// That of the SIDH family.
inline constexpr int kStartCoefficient = 6;

Curve StartCurve(const Field& field);

// The basis of E0[ℓ^e], found at first use by the rule that gives SIKE's. With
// k the least integer that gives the exact order:
//
//   ℓ = 2   [odd cofactor](k + i, ·); Q lies above (0, 0), and P does not.
//           Where A = 0, k + 2i takes the place of k + i.
//   ℓ odd   [(p + 1)/2ℓ^e](k, ·); k³ + 6k² + k is a square in Fp for P, and
//           is none for Q.
//
// The third coordinate is the greater of x(P + Q) and x(P - Q).
const StoredBasis& StoredStartBasis(const Field& field, int ell);
Basis StartBasis(const Field& field, int ell);

// P + [k]Q in that basis, for each round's k below ℓ^e.
Point StartKernel(const Field& field, int ell,
                  std::span<const Integer> scalars);
// The same, but Q + [k]P in the rounds of `exchanged`.
Point StartKernel(const Field& field, int ell, std::span<const Integer> scalars,
                  const Mask& exchanged);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_START_H_
