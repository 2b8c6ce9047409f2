// Defines the status payload which says that a call was refused before it did
// anything, and when to try again. The engine, the server and the client all
// use it. It never leaves the process.

#ifndef ISOSIGN_CORE_ENGINE_REFUSAL_PAYLOAD_H_
#define ISOSIGN_CORE_ENGINE_REFUSAL_PAYLOAD_H_

#include <chrono>
#include <optional>

#include "absl/status/status.h"

namespace isosign {

// The limit that refused a call.
enum class RefusalReason {
  // The engine's limits.
  kQueueFull,
  kDeadline,
  // The server's limits.
  kMemory,
  kProofs,
  kStorage,
  kTransport,
  // What a client sees: the server refused the call, or could not be reached.
  kRemote,
};

// The reason for a refusal, with its retry hint.
struct RefusalPayload {
  // This type holds any std::chrono::milliseconds exactly, and fractions too.
  using Delay = std::chrono::duration<long double, std::milli>;

  RefusalReason reason;
  // How long to wait before trying again. It is empty if no retry would help.
  std::optional<Delay> retry_after;
};

// Returns `status` with `refusal` attached, in place of any earlier one.
absl::Status WithRefusal(absl::Status status, const RefusalPayload& refusal);

// Returns the refusal that is attached to `status`, if there is one.
std::optional<RefusalPayload> FindRefusal(const absl::Status& status);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ENGINE_REFUSAL_PAYLOAD_H_
