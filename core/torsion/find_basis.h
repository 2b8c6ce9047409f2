// The deterministic basis of a curve's ℓ^e-torsion, for ℓ = 2 or 3, after Zanon
// et al. Signatures and keys depend on the rule, which
// docs/specifications/compression.md states.

#ifndef ISOSIGN_CORE_TORSION_FIND_BASIS_H_
#define ISOSIGN_CORE_TORSION_FIND_BASIS_H_

#include <cstdint>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

struct FoundBasis {
  // With Z = 1. For ℓ = 2, Q lies above (0, 0).
  Basis basis;
  // The rounds that have one, which then satisfies IsTorsionBasis. A curve with
  // (p + 1)² points does. The search gives up on a singular curve at once, and
  // on any other at the first point that shows its order to be wrong.
  Mask valid;
  // The r of the candidate that completed each round's basis.
  std::vector<uint64_t> last_candidate;
};

// For the curves y² = x³ + ax² + x, which must be public. A round's result
// depends on its own `a` alone.
FoundBasis FindBasisVartime(Inverter& inverter, const Fp2& a, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_FIND_BASIS_H_
