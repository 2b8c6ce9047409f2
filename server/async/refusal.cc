#include "server/async/refusal.h"

#include "absl/strings/cord.h"
#include "core/batch/fair_queue.h"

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

absl::StatusOr<Budget::Share> Budget::Take(const std::string& caller,
                                           size_t amount) {
  const std::lock_guard lock(mutex_);
  const auto loan = loans_.find(caller);
  const size_t own = loan == loans_.end() ? 0 : loan->second;
  const size_t left = limit_ - lent_;
  if (amount > left || !batch::WithinFairShare(own, left)) return refusal_;
  loans_[caller] += amount;
  lent_ += amount;
  return Share(this, {caller, amount});
}

void Budget::GiveBack::operator()(Budget* budget) const {
  const std::lock_guard lock(budget->mutex_);
  budget->lent_ -= amount;
  budget->loans_[caller] -= amount;
  if (budget->loans_[caller] == 0) budget->loans_.erase(caller);
}

}  // namespace isosign::server
