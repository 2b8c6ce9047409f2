// Finds the deterministic basis of a curve's ℓ^e-torsion, for ℓ = 2 or 3, after
// Zanon et al. Signatures and keys depend on the rule, which
// docs/specifications/compression.md states.

#ifndef ISOSIGN_CORE_TORSION_FIND_BASIS_H_
#define ISOSIGN_CORE_TORSION_FIND_BASIS_H_

#include <cstdint>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

struct FoundBasis {
  // The basis, whose points have Z = 1. For ℓ = 2, Q lies above (0, 0).
  Basis basis;
  // The rounds in which a basis was found. Their bases satisfy IsTorsionBasis.
  // The search succeeds on a curve with (p + 1)² points. It gives up on a
  // singular curve at once, and on any other curve at the first point that
  // shows its order to be wrong.
  Mask valid;
  // For each round, the number r of the candidate that completed its basis.
  // Candidates are numbered from 1, so r measures the length of the search.
  std::vector<uint64_t> last_candidate;
};

// Finds a basis for each round's curve y² = x³ + ax² + x, which must be public.
// A round's result depends only on its own `a`.
FoundBasis FindBasisVartime(Inverter& inverter, const Fp2& a, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_FIND_BASIS_H_
