#include "server/async/budget.h"

#include "core/engine/fair_queue.h"

namespace isosign::server {

absl::StatusOr<Budget::Share> Budget::Take(const std::string& caller,
                                           size_t amount) {
  const MutexLock lock(mutex_);
  const auto held = by_caller_.find(caller);
  const size_t own = held == by_caller_.end() ? 0 : held->second;
  const size_t left = limit_ - lent_;
  if (amount > left || !batch::WithinFairShare(own, left)) return refusal_;
  by_caller_[caller] += amount;
  lent_ += amount;
  return Share(this, {caller, amount});
}

void Budget::Release::operator()(Budget* budget) const {
  const MutexLock lock(budget->mutex_);
  budget->lent_ -= amount;
  budget->by_caller_[caller] -= amount;
  if (budget->by_caller_[caller] == 0) budget->by_caller_.erase(caller);
}

}  // namespace isosign::server
