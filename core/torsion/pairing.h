// Computes the reduced Tate pairing on the ℓ^e-torsion, for ℓ = 2 or 3, in
// constant time. The curve is y² = x³ + ax² + x, with (p + 1)² points; on such
// a curve the pairing is a power of Weil's, so t(P, P) = 1 and
// t(Q, P) = 1/t(P, Q).

#ifndef ISOSIGN_CORE_TORSION_PAIRING_H_
#define ISOSIGN_CORE_TORSION_PAIRING_H_

#include <array>
#include <span>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

// An affine point with its y-coordinate. It is never the identity.
struct SignedPoint {
  Fp2 x;
  Fp2 y;
};

// Returns one of the two points with this x-coordinate. The identity gives
// (0, 0).
SignedPoint Lift(Inverter& inverter, const Fp2& a, const Point& point);
// Returns (P, Q) or (-P, -Q), with y-coordinates that agree with x(P - Q).
std::array<SignedPoint, 2> Lift(Inverter& inverter, const Fp2& a,
                                const Basis& basis);

// Returns the pairing of `point` with each of `others`:
// f(other)^((p² - 1)/ℓ^e), where f has the divisor ℓ^e(point) - ℓ^e(O). The
// pairings share one Miller loop and one inversion. `point` must have order
// exactly ℓ^e, and the others must lie in the ℓ^e-torsion.
std::vector<Fp2> TatePairings(Inverter& inverter, const Fp2& a, int ell,
                              const SignedPoint& point,
                              std::span<const SignedPoint> others);

// Does what TatePairings does, for a `point` of the given order. A smaller
// order makes the loop shorter.
std::vector<Fp2> TatePairingsOfOrder(Inverter& inverter, const Fp2& a,
                                     PrimePower order, const SignedPoint& point,
                                     std::span<const SignedPoint> others);

// Returns value^(ℓ^times), for ℓ = 2, 3 or 5.
Fp2 RaiseToPower(Fp2 value, int ell, int times);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_PAIRING_H_
