#include "server/async/refusal.h"

#include "absl/strings/cord.h"

namespace isosign::server {
namespace {

constexpr char kPayload[] = "isosign/server-refusal";

// The server cannot tell when its own limits will ease.
constexpr batch::Seconds kRetryAfter{0.25};

}  // namespace

absl::Status Refuse(RefusalReason reason, const std::string& message) {
  absl::Status status = absl::ResourceExhaustedError(message);
  status.SetPayload(
      kPayload,
      absl::Cord(absl::string_view(std::string(1, static_cast<char>(reason)))));
  return status;
}

std::optional<Refusal> FindRefusal(const absl::Status& status) {
  if (const auto payload = status.GetPayload(kPayload)) {
    return Refusal{static_cast<RefusalReason>((*payload)[0]), kRetryAfter};
  }
  if (const auto refusal = batch::RefusalOf(status)) {
    return Refusal{refusal->reason == batch::Refusal::Reason::kDeadline
                       ? RefusalReason::kDeadline
                       : RefusalReason::kQueueFull,
                   refusal->retry_after};
  }
  return std::nullopt;
}

}  // namespace isosign::server
