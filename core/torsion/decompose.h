// The coordinates of points in a basis of the ℓ^e-torsion, for ℓ = 2 or 3, by
// pairings and logarithms. All in constant time.
//
// The curve is y² = x³ + ax² + x with (p + 1)² points, and `basis` is a basis
// of its torsion. Points may have any Z. A round in which these do not hold
// gets a result that means nothing, and harms no other.

#ifndef ISOSIGN_CORE_TORSION_DECOMPOSE_H_
#define ISOSIGN_CORE_TORSION_DECOMPOSE_H_

#include "core/curve/basis.h"
#include "core/torsion/scalars.h"
#include "core/torsion/subgroup.h"

namespace isosign {

// The subgroup that a point of order exactly ℓ^e generates. This is much the
// cheapest: one Miller loop and two logarithms.
SecretVector<Subgroup> DecomposeKernel(Inverter& inverter, const Fp2& a,
                                       const Basis& basis, int ell,
                                       const Point& kernel);

// Any point of the torsion, up to sign.
SecretVector<Coordinates> DecomposePoint(Inverter& inverter, const Fp2& a,
                                         const Basis& basis, int ell,
                                         const Point& point);

// Another basis, up to one sign for the whole matrix.
SecretVector<Matrix> DecomposeBasis(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& other);

// As DecomposeBasis, for the image of StartBasis under an isogeny of the given
// degree, which is prime to ℓ and below ℓ^2e. The pairing of such an image is
// known, which saves a pairing and a logarithm (Zanon et al.'s reverse basis
// decomposition).
SecretVector<Matrix> DecomposeImage(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& image, const Integer& degree);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_DECOMPOSE_H_
