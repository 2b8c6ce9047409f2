// Computes the coordinates of points in a basis (P, Q) of the full ℓ^e-torsion,
// times the unit λ, which is the logarithm of t(P, Q). Everything takes
// constant time.
//
// For K = [α]P + [β]Q, t(K, Q) = t(P, Q)^α and t(K, P) = t(P, Q)^-β. Logarithms
// to the fixed base therefore give λα and λβ. A point of a smaller order gets
// its coordinates in the multiple of (P, Q) that has that order.

#ifndef ISOSIGN_CORE_TORSION_SCALED_COORDINATES_H_
#define ISOSIGN_CORE_TORSION_SCALED_COORDINATES_H_

#include <array>

#include "core/torsion/pairing.h"
#include "core/torsion/scalars.h"

namespace isosign {

using SignedBasis = std::array<SignedPoint, 2>;

// Returns (λα, λβ) for a point of exactly the given order.
SecretVector<Coordinates> ScaledCoordinates(Inverter& inverter, const Fp2& a,
                                            const SignedBasis& basis,
                                            PrimePower order,
                                            const SignedPoint& point);

// Returns the ScaledCoordinates of both points of `other`.
SecretVector<Matrix> ScaledMatrices(Inverter& inverter, const Fp2& a,
                                    const SignedBasis& basis, PrimePower order,
                                    const SignedBasis& other);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_SCALED_COORDINATES_H_
