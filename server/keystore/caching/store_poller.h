// Polls the store four times a second, to learn whether it is up and whether
// anything in it has changed.
//
// Replicas never talk to each other, so their caches are kept correct by a
// lease. A replica trusts its cache only for kLease from the start of its last
// successful poll, and a change is acknowledged only kLease after its commit.
// By then every replica has either seen the change or stopped trusting its
// cache.

#ifndef ISOSIGN_SERVER_KEYSTORE_CACHING_STORE_POLLER_H_
#define ISOSIGN_SERVER_KEYSTORE_CACHING_STORE_POLLER_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "common/mutex.h"
#include "server/keystore/sealing/sealed_store.h"

namespace isosign::server {

// Polls a store on a thread of its own, and holds the lease.
class StorePoller {
 public:
  static constexpr std::chrono::seconds kLease{1};

  // The functions that a poll calls. The first poll runs in the constructor.
  // The lease is renewed only after the first two have returned.
  struct Observer {
    // Some keys have changed. The store does not record which.
    std::function<void()> on_keys_changed;
    // Nothing that was read before can be trusted: the store was down, has gone
    // back in time, may be another copy, or has a new master key.
    std::function<void()> on_reset;
    // A poll has ended.
    std::function<void(bool up)> on_poll;
  };

  StorePoller(SealedStore& store, Observer observer);

  // Returns whether the cache may be trusted now.
  bool LeaseHolds() const { return Clock::now() < lease_end_.load(); }
  // Returns UNAVAILABLE if the last poll failed.
  absl::Status status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void Poll();
  void ReportChanges(const StoreState& now) const;

  SealedStore& sealed_;
  const Observer observer_;
  std::optional<StoreState> state_;  // As of the last poll, if it succeeded.
  std::atomic<Clock::time_point> lease_end_{};
  mutable Mutex mutex_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_CACHING_STORE_POLLER_H_
