// A bounded amount of something, lent out to callers in fair shares.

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

class Budget {
 public:
  struct Release {
    std::string caller;
    size_t amount;
    void operator()(Budget* budget) const;
  };
  using Share = std::unique_ptr<Budget, Release>;

  Budget(size_t limit, absl::Status refusal)
      : limit_(limit), refusal_(std::move(refusal)) {}

  // `amount` is not 0.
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
