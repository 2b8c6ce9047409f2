#include "server/keystore/sealing/destruction_clock.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"

namespace isosign::server {
namespace {

// Time for a machine that has just booted to set its clock.
constexpr absl::Duration kStartupTime = absl::Minutes(5);
// Less than this may be a pause between the two halves of a reading.
constexpr absl::Duration kLeastJump = absl::Seconds(5);

}  // namespace

DestructionClock::Reading DestructionClock::Reading::Now() {
  return {
      absl::FromChrono(std::chrono::system_clock::now()),
      absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch())};
}

DestructionClock::DestructionClock(absl::Duration delay, OnWarning on_warning,
                                   Reading start)
    : delay_(delay),
      on_warning_(std::move(on_warning)),
      startup_ends_at_(start.steady + std::min(delay, kStartupTime)),
      setting_(start.wall - start.steady) {}

absl::Time DestructionClock::Horizon(Reading now) {
  const MutexLock lock(mutex_);
  const absl::Duration jump = now.wall - now.steady - setting_;
  if (absl::AbsDuration(jump) >= kLeastJump) {
    earlier_.push_back({setting_, now.steady + delay_});
    on_warning_(
        Warning::kClockJumped,
        absl::StrCat("the time of day has jumped by ",
                     absl::FormatDuration(absl::Trunc(jump, absl::Seconds(1))),
                     "; no key is destroyed sooner for that"));
  }
  setting_ += jump;
  std::erase_if(earlier_, [&](const EarlierSetting& earlier) {
    return earlier.counts_until <= now.steady;
  });

  if (now.steady < startup_ends_at_) return absl::InfinitePast();
  absl::Time horizon = now.wall;
  for (const EarlierSetting& earlier : earlier_) {
    horizon = std::min(horizon, earlier.setting + now.steady);
  }
  return horizon;
}

}  // namespace isosign::server
