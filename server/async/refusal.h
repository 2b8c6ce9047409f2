// Turning work away at once, with a reason and a time to try again.

#ifndef ISOSIGN_SERVER_ASYNC_REFUSAL_H_
#define ISOSIGN_SERVER_ASYNC_REFUSAL_H_

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/batch/engine.h"

namespace isosign::server {

// The engine's two reasons, then the server's. Each is a metric's label.
enum class RefusalReason { kQueueFull, kDeadline, kMemory, kProofs, kStorage };
inline constexpr const char* kRefusalLabels[] = {
    "queue_full", "deadline", "request_memory", "open_proofs", "storage_queue"};

struct Refusal {
  RefusalReason reason;
  batch::Seconds retry_after;
};

// RESOURCE_EXHAUSTED.
absl::Status Refuse(RefusalReason reason, const std::string& message);

// What is behind a status from Refuse or from the engine.
std::optional<Refusal> FindRefusal(const absl::Status& status);

// A bounded amount of something, lent out to callers in fair shares.
class Budget {
 public:
  struct GiveBack {
    std::string caller;
    size_t amount;
    void operator()(Budget* budget) const;
  };
  using Share = std::unique_ptr<Budget, GiveBack>;

  Budget(size_t limit, absl::Status refusal)
      : limit_(limit), refusal_(std::move(refusal)) {}

  // `amount` is not 0.
  absl::StatusOr<Share> Take(const std::string& caller, size_t amount);
  size_t lent() const { return lent_; }

 private:
  const size_t limit_;
  const absl::Status refusal_;
  std::mutex mutex_;
  std::atomic<size_t> lent_ = 0;         // Written under mutex_.
  std::map<std::string, size_t> loans_;  // Guarded by mutex_.
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_REFUSAL_H_
