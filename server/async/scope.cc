#include "server/async/scope.h"

#include <algorithm>

namespace isosign::server {

Scope::Scope(Scope* whole, batch::Clock::time_point deadline)
    : engine_(whole->engine_),
      caller_(whole->caller_),
      deadline_(std::min(deadline, whole->deadline_)),
      whole_(whole) {
  const MutexLock lock(whole_->mutex_);
  cancelled_ = whole_->cancelled_;
  whole_->parts_.insert(this);
}

Scope::~Scope() {
  if (whole_ == nullptr) return;
  const MutexLock lock(whole_->mutex_);
  whole_->parts_.erase(this);
}

void Scope::Cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  engine_.Cancel(job_);
  for (Scope* part : parts_) part->Cancel();
}

absl::Status Scope::CheckAlive() const {
  if (batch::Clock::now() >= deadline_) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  const MutexLock lock(mutex_);
  return cancelled_ ? absl::CancelledError("the call was cancelled")
                    : absl::OkStatus();
}

void Scope::Watch(std::shared_ptr<batch::Job> job) {
  const MutexLock lock(mutex_);
  job_ = std::move(job);
  if (cancelled_) engine_.Cancel(job_);
}

}  // namespace isosign::server
