// Computes the coordinates of points in a basis of the ℓ^e-torsion, for ℓ = 2
// or 3, by pairings and logarithms. Everything takes constant time.
//
// The curve y² = x³ + ax² + x must have (p + 1)² points, and `basis` must be a
// basis of its torsion. Points may have any Z. A round that breaks these
// conditions gets a meaningless result, and does not affect the other rounds.

#ifndef ISOSIGN_CORE_TORSION_DECOMPOSE_H_
#define ISOSIGN_CORE_TORSION_DECOMPOSE_H_

#include "core/curve/basis.h"
#include "core/torsion/scalars.h"
#include "core/torsion/subgroup.h"

namespace isosign {

// Returns the subgroup that `kernel`, a point of order exactly ℓ^e, generates.
// This is by far the cheapest function here: it takes one Miller loop and two
// logarithms.
SecretVector<Subgroup> DecomposeKernel(Inverter& inverter, const Fp2& a,
                                       const Basis& basis, int ell,
                                       const Point& kernel);

// Returns the coordinates of any point of the ℓ^e-torsion, up to sign.
SecretVector<Coordinates> DecomposePoint(Inverter& inverter, const Fp2& a,
                                         const Basis& basis, int ell,
                                         const Point& point);

// Returns the coordinates of the basis `other`, up to one sign for the whole
// matrix.
SecretVector<Matrix> DecomposeBasis(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& other);

// Does what DecomposeBasis does, for the image of StartBasis under an isogeny
// of the given degree, which must be coprime to ℓ and below ℓ^2e. The pairing
// of such an image is known, which saves a pairing and a logarithm (Zanon et
// al.'s reverse basis decomposition).
SecretVector<Matrix> DecomposeImage(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& image, const Integer& degree);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_DECOMPOSE_H_
