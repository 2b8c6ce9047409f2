// Discrete logarithms among the ℓ^e-th roots of unity, for ℓ = 2 or 3, in
// constant time: Pohlig-Hellman with windows, by an optimal strategy (Zanon et
// al.). The base is fixed, so one table serves every curve.

#ifndef ISOSIGN_CORE_TORSION_LOGARITHM_H_
#define ISOSIGN_CORE_TORSION_LOGARITHM_H_

#include <cstddef>

#include "core/field/field.h"
#include "core/isogeny/strategy.h"

namespace isosign {

// To the base t(P, Q), for the points of StartBasis. For a value that is no
// root of unity the result means nothing, but is still below ℓ^e.
SecretVector<Integer> Logarithm(const Fp2& value, int ell);

// For a root of unity of a smaller order. The base is the power of t(P, Q) that
// has that order, and the result is below the order.
SecretVector<Integer> LogarithmOfOrder(const Fp2& value, PrimePower order);

// Its steps are windows, and its cost is in products of Fp².
Strategy LogarithmStrategy(const Prime& prime, int ell);

// In bytes. A table is built at first use, one for each prime, backend and ℓ.
size_t LogarithmTableSize(const Field& field, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_LOGARITHM_H_
