// Refuses a call at once when one of the server's own limits is reached.

#ifndef ISOSIGN_SERVER_ASYNC_REFUSAL_H_
#define ISOSIGN_SERVER_ASYNC_REFUSAL_H_

#include <chrono>
#include <string>

#include "absl/status/status.h"
#include "core/engine/refusal_payload.h"

namespace isosign::server {

// The metric label of each RefusalReason that a server can give.
inline constexpr const char* kRefusalLabels[] = {
    "queue_full",  "deadline",      "request_memory",
    "open_proofs", "storage_queue", "transport_memory"};

// Returns RESOURCE_EXHAUSTED with a retry hint. The hint is fixed, because the
// server cannot predict when it will have room again.
inline absl::Status Refuse(RefusalReason reason, const std::string& message) {
  return WithRefusal(absl::ResourceExhaustedError(message),
                     {reason, std::chrono::milliseconds(250)});
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_REFUSAL_H_
