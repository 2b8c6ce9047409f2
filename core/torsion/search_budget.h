// Limits the work that one signature can cause in searches for torsion bases.

#ifndef ISOSIGN_CORE_TORSION_SEARCH_BUDGET_H_
#define ISOSIGN_CORE_TORSION_SEARCH_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/torsion/find_basis.h"

namespace isosign {

// Counts the candidates that one signature's searches may still use.
//
// An attacker can choose supersingular curves whose search is slow, so a
// verifier bounds the searches of one signature as a whole. An honest signature
// exceeds the bound with a probability below 2^-100. Rounds may call Spend from
// any thread, and whether the total is too large does not depend on their
// order.
class SearchBudget {
 public:
  // Makes the budget for a signature of `rounds` rounds. On average, a search
  // ends at a candidate r of about 4 for ℓ = 2, and 21/8 for ℓ = 3.
  explicit SearchBudget(size_t rounds)
      : left_{static_cast<int64_t>(8 * rounds + 160),
              static_cast<int64_t>(3 * rounds + 160)} {}

  // Charges one search, and returns whether the budget for ℓ still holds.
  bool Spend(int ell, uint64_t last_candidate) {
    return (left_[ell - 2] -= static_cast<int64_t>(last_candidate)) >= 0;
  }
  bool overspent() const { return left_[0] < 0 || left_[1] < 0; }

  static constexpr char kFault[] =
      "the search for bases on the signature's curves exceeded its limit";

 private:
  // The remaining budgets for ℓ = 2 and ℓ = 3.
  std::atomic<int64_t> left_[2];
};

// Charges each round's search to its `budget`, and fails the rounds that
// overspend.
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
