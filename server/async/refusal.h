// Turning work away at once, with a reason and a time to try again.

#ifndef ISOSIGN_SERVER_ASYNC_REFUSAL_H_
#define ISOSIGN_SERVER_ASYNC_REFUSAL_H_

#include <atomic>
#include <cstddef>
#include <memory>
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

// A bounded amount of something, lent out in shares.
class Budget {
 public:
  struct GiveBack {
    size_t amount;
    void operator()(Budget* budget) const { budget->lent_ -= amount; }
  };
  using Share = std::unique_ptr<Budget, GiveBack>;

  Budget(size_t limit, absl::Status refusal)
      : limit_(limit), refusal_(std::move(refusal)) {}

  absl::StatusOr<Share> Take(size_t amount);
  size_t lent() const { return lent_; }

 private:
  const size_t limit_;
  const absl::Status refusal_;
  std::atomic<size_t> lent_ = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_REFUSAL_H_
