// Decides when a scheduled destruction is due.
//
// Erasing a key cannot be undone, so the time of day is not simply believed.
// After it jumps forward, the old time goes on counting for one whole delay.
// And nothing is due just after the start, when the clock may not have been set
// yet. A wrong clock can so make a destruction late, but not early.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_DESTRUCTION_CLOCK_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_DESTRUCTION_CLOCK_H_

#include <vector>

#include "absl/time/time.h"
#include "common/mutex.h"
#include "server/base/warning.h"

namespace isosign::server {

// A clock that resists jumps in the time of day. It is thread-safe.
class DestructionClock {
 public:
  // A reading of the time of day, and of a clock that cannot be set.
  struct Reading {
    static Reading Now();

    absl::Time wall;
    absl::Duration steady;
  };

  // `delay` is --destroy-delay.
  DestructionClock(absl::Duration delay, OnWarning on_warning,
                   Reading start = Reading::Now());

  // Returns the horizon: destructions that are scheduled for it or earlier are
  // due.
  absl::Time Horizon(Reading now = Reading::Now());

 private:
  // A setting of the wall clock is the time that it gives when `steady` is 0.
  struct EarlierSetting {
    absl::Time setting;
    absl::Duration counts_until;
  };

  const absl::Duration delay_;
  const OnWarning on_warning_;
  const absl::Duration startup_ends_at_;
  Mutex mutex_;
  absl::Time setting_ ABSL_GUARDED_BY(mutex_);
  std::vector<EarlierSetting> earlier_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_DESTRUCTION_CLOCK_H_
