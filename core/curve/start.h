// Provides the start curve E0 and its public bases. Its coefficient A is the
// prime's StartCoefficient(): 6 in the SIDH family, and 0 in the theta family.

#ifndef ISOSIGN_CORE_CURVE_START_H_
#define ISOSIGN_CORE_CURVE_START_H_

#include <span>

#include "core/curve/basis.h"

namespace isosign {

// The coefficient A of E0 in the SIDH family.
inline constexpr int kStartCoefficient = 6;

Curve StartCurve(const Field& field);

// Returns the basis of E0[ℓ^e]. It is computed at first use, by the rule that
// gives SIKE's bases. Each of P and Q is the point below, for the least integer
// k that gives it the exact order:
//
//   ℓ = 2   [odd cofactor](k + i, ·); Q lies above (0, 0), and P does not.
//           Where A = 0, k + 2i takes the place of k + i.
//   ℓ odd   [(p + 1)/2ℓ^e](k, ·); k³ + 6k² + k is a square in Fp for P, and
//           a non-square for Q.
//
// The third coordinate is the greater of x(P + Q) and x(P - Q).
const StoredBasis& StoredStartBasis(const Field& field, int ell);
// Returns StoredStartBasis in every round.
Basis StartBasis(const Field& field, int ell);

// Returns the kernel point P + [k]Q in StartBasis, for each round's k below
// ℓ^e.
Point StartKernel(const Field& field, int ell,
                  std::span<const Integer> scalars);
// Returns Q + [k]P in the rounds set in `exchanged`, and P + [k]Q in the rest.
Point StartKernel(const Field& field, int ell, std::span<const Integer> scalars,
                  const Mask& exchanged);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_START_H_
