#include "server/async/budget.h"

#include "core/engine/fair_queue.h"

namespace isosign::server {

absl::StatusOr<Budget::Share> Budget::Take(const std::string& caller,
                                           size_t amount) {
  const MutexLock lock(mutex_);
  const auto loan = loans_.find(caller);
  const size_t own = loan == loans_.end() ? 0 : loan->second;
  const size_t left = limit_ - lent_;
  if (amount > left || !batch::WithinFairShare(own, left)) return refusal_;
  loans_[caller] += amount;
  lent_ += amount;
  return Share(this, {caller, amount});
}

void Budget::GiveBack::operator()(Budget* budget) const {
  const MutexLock lock(budget->mutex_);
  budget->lent_ -= amount;
  budget->loans_[caller] -= amount;
  if (budget->loans_[caller] == 0) budget->loans_.erase(caller);
}

}  // namespace isosign::server
