// Turning work away at once, with a reason and a time to try again.

#ifndef ISOSIGN_SERVER_ASYNC_REFUSAL_H_
#define ISOSIGN_SERVER_ASYNC_REFUSAL_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/engine/engine.h"

namespace isosign::server {

// The engine's two reasons, then the server's. Each is a metric's label.
enum class RefusalReason {
  kQueueFull,
  kDeadline,
  kMemory,
  kProofs,
  kStorage,
  kTransport
};
inline constexpr const char* kRefusalLabels[] = {
    "queue_full",  "deadline",      "request_memory",
    "open_proofs", "storage_queue", "transport_memory"};

struct Refusal {
  RefusalReason reason;
  batch::Seconds retry_after;
};

// RESOURCE_EXHAUSTED.
absl::Status Refuse(RefusalReason reason, const std::string& message);

// What is behind a status from Refuse or from the engine.
std::optional<Refusal> FindRefusal(const absl::Status& status);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_REFUSAL_H_
