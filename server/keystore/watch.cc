#include "server/keystore/watch.h"

#include <utility>

#include "common/sleep.h"
#include "server/log.h"

namespace isosign::server {
namespace {

constexpr std::chrono::milliseconds kPeriod{250};

}  // namespace

StoreWatch::StoreWatch(Vault& vault, std::function<void()> on_change,
                       OnLook on_look)
    : vault_(vault),
      on_change_(std::move(on_change)),
      on_look_(std::move(on_look)) {
  Look();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepUnlessStopped(stop, kPeriod)) Look();
  });
}

absl::Status StoreWatch::status() const {
  const MutexLock lock(mutex_);
  return status_;
}

void StoreWatch::Look() {
  const Clock::time_point start = Clock::now();
  const absl::StatusOr<StoreState> state = vault_.Probe();
  if (state.ok()) {
    if (std::exchange(state_, *state) != *state) on_change_();
    lease_end_ = start + kLease;
  } else {
    state_.reset();  // What comes back may be another copy of the store.
  }
  on_look_(state.ok());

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
