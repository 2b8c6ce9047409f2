// Computes discrete logarithms among the ℓ^e-th roots of unity, for ℓ = 2 or 3,
// in constant time. The method is Pohlig-Hellman with windows, by an optimal
// strategy (Zanon et al.). The base is fixed, so one table serves every curve.

#ifndef ISOSIGN_CORE_TORSION_LOGARITHM_H_
#define ISOSIGN_CORE_TORSION_LOGARITHM_H_

#include <cstddef>

#include "core/field/field.h"
#include "core/isogeny/strategy.h"

namespace isosign {

// Returns each round's logarithm to the base t(P, Q), the Tate pairing of the
// points of StartBasis. If `value` is not an ℓ^e-th root of unity, the result
// is meaningless, but is still below ℓ^e.
SecretVector<Integer> Logarithm(const Fp2& value, int ell);

// Returns the logarithm of a root of unity whose order divides `order`, which
// may be a smaller power of ℓ. The base is the power of t(P, Q) that has
// exactly that order, and the result is below `order`.
SecretVector<Integer> LogarithmOfOrder(const Fp2& value, PrimePower order);

// Returns the strategy that Logarithm follows. Windows take the place of a
// walk's small isogenies, and the cost is in products of Fp².
Strategy LogarithmStrategy(const Prime& prime, int ell);

// Returns the size in bytes of the precomputed table. A table is built at first
// use, one for each prime, backend and ℓ.
size_t LogarithmTableSize(const Field& field, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_LOGARITHM_H_
