// Looks at the store four times a second, to know whether it is up and whether
// what was read from it still holds.
//
// Replicas never talk to each other. Each trusts its cache only for kLease from
// the start of its last look, and a change is acknowledged only kLease after
// its commit. By then every replica has seen the new revision, or has stopped
// trusting its cache.

#ifndef ISOSIGN_SERVER_KEYSTORE_WATCH_H_
#define ISOSIGN_SERVER_KEYSTORE_WATCH_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

#include "common/mutex.h"
#include "server/keystore/vault.h"

namespace isosign::server {

class StoreWatch {
 public:
  static constexpr std::chrono::seconds kLease{1};

  using OnLook = std::function<void(bool up)>;

  // `on_change` must drop all that is cached. Both are called on another
  // thread.
  StoreWatch(Vault& vault, std::function<void()> on_change, OnLook on_look);

  bool LeaseHolds() const { return Clock::now() < lease_end_.load(); }
  // UNAVAILABLE if the last look failed.
  absl::Status status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void Look();

  Vault& vault_;
  const std::function<void()> on_change_;
  const OnLook on_look_;
  std::optional<StoreState> state_;
  std::atomic<Clock::time_point> lease_end_{};
  mutable Mutex mutex_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_WATCH_H_
