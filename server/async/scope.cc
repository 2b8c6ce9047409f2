#include "server/async/scope.h"

namespace isosign::server {

void Scope::Cancel() {
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
  engine_.Cancel(job_);
}

absl::Status Scope::CheckAlive() const {
  if (batch::Clock::now() >= deadline_) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  const std::lock_guard lock(mutex_);
  return cancelled_ ? absl::CancelledError("the call was cancelled")
                    : absl::OkStatus();
}

void Scope::Watch(std::shared_ptr<batch::Job> job) {
  const std::lock_guard lock(mutex_);
  job_ = std::move(job);
  if (cancelled_) engine_.Cancel(job_);
}

}  // namespace isosign::server
