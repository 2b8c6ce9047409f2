#include "server/keystore/caching/store_poller.h"

#include <utility>

#include "common/sleep.h"
#include "server/base/log.h"

namespace isosign::server {
namespace {

constexpr std::chrono::milliseconds kPeriod{250};

}  // namespace

StorePoller::StorePoller(SealedStore& store, Observer observer)
    : sealed_(store), observer_(std::move(observer)) {
  Poll();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepUnlessStopped(stop, kPeriod)) Poll();
  });
}

absl::Status StorePoller::status() const {
  const MutexLock lock(mutex_);
  return status_;
}

void StorePoller::ReportChanges(const StoreState& now) const {
  if (!state_ || now.generation != state_->generation ||
      now.sealed_store_keys != state_->sealed_store_keys ||
      now.revision < state_->revision) {
    observer_.on_reset();
  } else if (now.revision > state_->revision) {
    observer_.on_keys_changed();
  }
}

void StorePoller::Poll() {
  const Clock::time_point start = Clock::now();
  const absl::StatusOr<StoreState> state = sealed_.Probe();
  if (state.ok()) {
    ReportChanges(*state);
    state_ = *state;
    lease_end_ = start + kLease;
  } else {
    state_.reset();  // What comes back may be another copy of the store.
  }
  observer_.on_poll(state.ok());

  const MutexLock lock(mutex_);
  if (std::exchange(status_, state.status()).ok() == state.ok()) return;
  if (state.ok()) {
    Log(LogLevel::kInfo, "store_up");
  } else {
    Log(LogLevel::kError, "store_down",
        {{"message", std::string(status_.message())}});
  }
}

}  // namespace isosign::server
