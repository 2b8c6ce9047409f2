// The torsion bases that a signer and a verifier agree on. See "Conventions" in
// docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_

#include <span>
#include <vector>

#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"

namespace isosign::sqisign {

// One of R + S and R - S, whichever way R and S are scaled.
Point Difference(const Fp2& a, const Point& r, const Point& s);

// The basis of the 2^torsion-torsion that each round's hint gives, in constant
// time. For a hostile curve or hint, the result need not be a basis.
Basis HintedBasis(const Fp2& a, std::span<const Hint> hints, int torsion);

// The hint of each round's curve. Its h is 0 if none fits in a byte. The time
// depends on the curves, which must be public.
std::vector<Hint> FindHintsVartime(const Fp2& a);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_HINTED_BASIS_H_
