// The deterministic basis of a curve's ℓ^e-torsion, for ℓ = 2 or 3, after Zanon
// et al. Signatures and keys depend on the rule, which docs/compression.md
// states.

#ifndef ISOSIGN_CORE_TORSION_FIND_BASIS_H_
#define ISOSIGN_CORE_TORSION_FIND_BASIS_H_

#include <atomic>
#include <cstddef>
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

// Supersingular curves can be chosen for their slow search, so a verifier
// bounds the searches of one signature as a whole. An honest one passes the
// bound with a chance below 2^-100. Whether the sum is too large does not
// depend on the order of the rounds, which may spend from any thread.
class SearchBudget {
 public:
  // On average the last r is about 4 for ℓ = 2, and 21/8 for ℓ = 3.
  explicit SearchBudget(size_t rounds)
      : left_{static_cast<int64_t>(8 * rounds + 160),
              static_cast<int64_t>(3 * rounds + 160)} {}

  // Whether the budget still holds.
  bool Spend(int ell, uint64_t last_candidate) {
    return (left_[ell - 2] -= static_cast<int64_t>(last_candidate)) >= 0;
  }
  bool overspent() const { return left_[0] < 0 || left_[1] < 0; }

  static constexpr char kFault[] =
      "the signature's curves take too long a search for their bases";

 private:
  std::atomic<int64_t> left_[2];
};

// Charges each round's search to its `budget`, and fails those that overspend.
template <class Batch>
void ChargeSearch(const Batch& batch, const FoundBasis& found, int ell) {
  Mask affordable(batch.field(), true);
  for (size_t i = 0; i < batch.size(); ++i) {
    affordable.Set(i, batch[i].budget->Spend(ell, found.last_candidate[i]));
  }
  batch.Require(affordable);
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_FIND_BASIS_H_
