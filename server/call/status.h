// Prepares a status for sending to a client.

#ifndef ISOSIGN_SERVER_CALL_STATUS_H_
#define ISOSIGN_SERVER_CALL_STATUS_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "core/engine/engine.h"

namespace isosign::server {

// The longest status message. A status travels in a trailer, and clients drop
// trailers that exceed 8 KiB.
inline constexpr size_t kMaxStatusSize = 1024;
// Returns the status's message, cut to that size at a character boundary.
std::string MessageOf(const absl::Status& status);

// Converts to milliseconds, rounded up and at most INT_MAX.
int Milliseconds(batch::Seconds time);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_STATUS_H_
