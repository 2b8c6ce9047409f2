// Shares a limited resource, such as memory, fairly among callers.

#ifndef ISOSIGN_SERVER_ASYNC_BUDGET_H_
#define ISOSIGN_SERVER_ASYNC_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/mutex.h"

namespace isosign::server {

// Counts how much of a resource each caller holds. It is thread-safe.
class Budget {
 public:
  struct Release {
    std::string caller;
    size_t amount;
    void operator()(Budget* budget) const;
  };
  // A part of the budget, which is given back when this is destroyed.
  using Share = std::unique_ptr<Budget, Release>;

  Budget(size_t limit, absl::Status refusal)
      : limit_(limit), refusal_(std::move(refusal)) {}

  // Takes `amount`, which must not be 0. Returns the refusal if there is not
  // enough left, or the caller already has its fair share.
  absl::StatusOr<Share> Take(const std::string& caller, size_t amount);
  size_t lent() const { return lent_; }

 private:
  const size_t limit_;
  const absl::Status refusal_;
  Mutex mutex_;
  std::atomic<size_t> lent_ = 0;  // Written under mutex_.
  std::map<std::string, size_t> by_caller_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_BUDGET_H_
