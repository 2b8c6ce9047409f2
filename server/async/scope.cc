#include "server/async/scope.h"

#include <algorithm>

namespace isosign::server {

Scope::Scope(Scope* whole, batch::Clock::time_point deadline)
    : engine_(whole->engine_),
      caller_(whole->caller_),
      deadline_(std::min(deadline, whole->deadline_)),
      whole_(whole) {
  const std::lock_guard lock(whole_->mutex_);
  cancelled_ = whole_->cancelled_;
  whole_->parts_.insert(this);
}

Scope::~Scope() {
  if (whole_ == nullptr) return;
  const std::lock_guard lock(whole_->mutex_);
  whole_->parts_.erase(this);
}

void Scope::Cancel() {
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
  engine_.Cancel(job_);
  for (Scope* part : parts_) part->Cancel();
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
