#include "core/engine/admission.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "core/engine/refusal_payload.h"

namespace isosign::batch {
namespace {

// The fraction of its remaining time that a job may be expected to use. The
// rest allows for errors in the estimate, and for the reply to travel.
constexpr double kUsableShareOfDeadline = 0.9;

}  // namespace

absl::Status Refuse(const Refusal& refusal, const std::string& message) {
  const RefusalReason reason = refusal.reason == Refusal::Reason::kDeadline
                                   ? RefusalReason::kDeadline
                                   : RefusalReason::kQueueFull;
  return WithRefusal(absl::ResourceExhaustedError(message),
                     {reason, refusal.retry_after});
}

std::optional<Refusal> RefusalOf(const absl::Status& status) {
  const std::optional<RefusalPayload> payload = FindRefusal(status);
  if (!payload || !payload->retry_after) return std::nullopt;
  switch (payload->reason) {
    case RefusalReason::kQueueFull:
      return Refusal{Refusal::Reason::kQueueFull, *payload->retry_after};
    case RefusalReason::kDeadline:
      return Refusal{Refusal::Reason::kDeadline, *payload->retry_after};
    default:
      return std::nullopt;
  }
}

absl::Status Admission::Admit(const std::string& caller, Seconds work,
                              Seconds time_left) {
  if (!shares_.empty()) {
    const auto share = shares_.find(caller);
    const bool known = share != shares_.end();
    const Seconds own =
        slowdown_ * ((known ? share->second.work : Seconds(0)) + work);
    const double callers = shares_.size() + (known ? 0 : 1);
    const Seconds total = slowdown_ * (queued_ + work);

    if (total > 2 * bound_ || (total > bound_ && own > bound_ / callers)) {
      return Refuse(
          {Refusal::Reason::kQueueFull, (total - bound_) / workers_},
          absl::StrFormat("the queue is full, with about %.1f s of work ahead",
                          queued().count() / workers_));
    }
    // Callers take turns, so each other caller delays this job by at most about
    // as much work as this caller has. With many callers or many kinds of step
    // that is optimistic, and Job::RefuseIfTooLate then refuses the job when
    // its turn comes.
    const Seconds wait = std::min(total, own * callers) / workers_;
    const Seconds usable = kUsableShareOfDeadline * time_left;
    if (wait > usable) {
      return Refuse(
          {Refusal::Reason::kDeadline, wait - usable},
          absl::StrFormat("the deadline cannot be met: the call would take "
                          "about %.2f s behind the queued work, and has %.2f s",
                          wait.count(), time_left.count()));
    }
  }
  Share& share = shares_[caller];
  share.work += work;
  ++share.jobs;
  queued_ += work;
  return absl::OkStatus();
}

void Admission::Complete(const std::string& caller, Seconds work) {
  shares_.at(caller).work -= work;
  queued_ -= work;
}

void Admission::Release(const std::string& caller, Seconds work) {
  Complete(caller, work);
  if (--shares_.at(caller).jobs == 0) shares_.erase(caller);
  // Reset the total when there are no jobs, so that rounding errors do not
  // build up.
  if (shares_.empty()) queued_ = Seconds(0);
}

}  // namespace isosign::batch
