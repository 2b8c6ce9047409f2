// A status as it travels to a client.

#ifndef ISOSIGN_SERVER_CALL_STATUS_H_
#define ISOSIGN_SERVER_CALL_STATUS_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "core/engine/engine.h"

namespace isosign::server {

// A status travels in a trailer, and clients drop those that pass 8 KiB.
inline constexpr size_t kMaxStatusSize = 1024;
// The status's message, cut to that size between two characters.
std::string MessageOf(const absl::Status& status);

// Rounded up, and at most INT_MAX.
int Milliseconds(batch::Seconds time);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_STATUS_H_
