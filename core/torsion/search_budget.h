// A bound on the searches for bases that one signature can cause.

#ifndef ISOSIGN_CORE_TORSION_SEARCH_BUDGET_H_
#define ISOSIGN_CORE_TORSION_SEARCH_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/torsion/find_basis.h"

namespace isosign {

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

#endif  // ISOSIGN_CORE_TORSION_SEARCH_BUDGET_H_
