// Computes the torsion bases that a signer and a verifier agree on, from a
// curve and a hint of one byte. See "Conventions" in
// docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_

#include <span>
#include <vector>

#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"

namespace isosign::sqisign {

// Returns one of R + S and R - S. The choice does not depend on how the
// projective coordinates of R and S are scaled.
Point Difference(const Fp2& a, const Point& r, const Point& s);

// Returns the basis of E[2^torsion] that each round's hint gives. It takes
// constant time. For a hostile curve or hint, the result need not be a basis.
Basis HintedBasis(const Fp2& a, std::span<const Hint> hints, int torsion);

// Finds the hint of each round's curve. A hint's h is 0 if no value that fits
// in the byte works. The time depends on the curves, which must be public.
std::vector<Hint> FindHintsVartime(const Fp2& a);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_
