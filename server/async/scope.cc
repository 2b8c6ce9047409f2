#include "server/async/scope.h"

#include <algorithm>

namespace isosign::server {

Scope::Scope(Scope* parent, batch::Clock::time_point deadline)
    : engine_(parent->engine_),
      caller_(parent->caller_),
      deadline_(std::min(deadline, parent->deadline_)),
      parent_(parent) {
  const MutexLock lock(parent_->mutex_);
  cancelled_ = parent_->cancelled_;
  parent_->children_.insert(this);
}

Scope::~Scope() {
  if (parent_ == nullptr) return;
  const MutexLock lock(parent_->mutex_);
  parent_->children_.erase(this);
}

void Scope::Cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  engine_.Cancel(job_);
  for (Scope* child : children_) child->Cancel();
}

absl::Status Scope::CheckAlive() const {
  if (batch::Clock::now() >= deadline_) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  const MutexLock lock(mutex_);
  return cancelled_ ? absl::CancelledError("the call was cancelled")
                    : absl::OkStatus();
}

void Scope::SetJob(std::shared_ptr<batch::Job> job) {
  const MutexLock lock(mutex_);
  job_ = std::move(job);
  if (cancelled_) engine_.Cancel(job_);
}

}  // namespace isosign::server
