#include "common/grpc_workarounds/error_text.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/match.h"

namespace isosign {
namespace {

bool StartsWithAny(absl::string_view text,
                   std::initializer_list<const char*> starts) {
  return std::ranges::any_of(
      starts, [&](const char* start) { return absl::StartsWith(text, start); });
}

GrpcFailure WhyNotSent(const std::string& message) {
  using enum GrpcFailure;
  const auto says = [&](const char* words) {
    return absl::StrContains(message, words);
  };
  if (says("backend unhealthy")) return kNotServing;
  if (says("DNS resolution failed")) return kNameNotResolved;
  if (says("Connection refused")) return kConnectionRefused;
  if (says("timed out") || says("Timeout")) return kTimedOut;
  if (says("handshake failed")) return kHandshakeFailed;
  if (says("Socket closed") || says("Connection reset") ||
      says("Broken pipe")) {
    return kClosedByServer;
  }
  return kOtherwiseUnreachable;
}

}  // namespace

// Only the start of the message decides whether it is gRPC's, since the
// server's own messages may quote the same faults from its database.
GrpcFailure ClassifyGrpcError(const std::string& message) {
  if (StartsWithAny(message, {"connections to all backends failing",
                              "failed to connect to all addresses",
                              "DNS resolution failed", "errors resolving",
                              "empty address list"})) {
    return WhyNotSent(message);
  }
  if (StartsWithAny(message,
                    {"Socket closed", "Stream removed", "Connection reset",
                     "Connection timed out", "Broken pipe", "recvmsg:",
                     "sendmsg:", "keepalive watchdog", "ping timeout"})) {
    return GrpcFailure::kConnectionLost;
  }
  return GrpcFailure::kNone;
}

bool HasStrayErrno(const std::string& message) {
  return message.ends_with(": Invalid argument") ||
         message.ends_with(": No such file or directory");
}

}  // namespace isosign
