#include "core/engine/observed_time.h"

#include <algorithm>
#include <cmath>

namespace isosign::batch {
namespace {

constexpr Seconds kWindowPerThread{0.5};

// One observation counts for at most kMaxSampleRatio times what was expected,
// plus kLongestPause, which covers the periods of a CPU quota. The reason is
// that a process that was frozen for a while is not slow afterwards.
constexpr double kMaxSampleRatio = 8;
constexpr Seconds kLongestPause{0.25};
// One observation counts for at least this fraction of its estimate. Work that
// ends early, as on a malformed signature, does not mean that the machine is
// faster.
constexpr double kLeastFactor = 0.5;

// The safety factor on an observed run time.
constexpr double kRunTimeMargin = 1.15;
// The weight that a job gets in the estimate if it was faster than expected.
constexpr double kRunTimeDecay = 0.1;
// An estimate expires when its age exceeds this plus twice its own value.
constexpr Seconds kRunTimeMemory{1};

}  // namespace

Slowdown::Slowdown(int threads)
    : window_(threads * kWindowPerThread),
      estimated_(window_),
      taken_(window_) {}

void Slowdown::Observe(Seconds estimated, Seconds taken) {
  taken =
      std::min(taken, kMaxSampleRatio * factor() * estimated + kLongestPause);
  taken = std::max(taken, kLeastFactor * estimated);
  const double kept = std::exp(-std::min(taken / window_, 1.0));
  estimated_ = kept * estimated_ + estimated;
  taken_ = kept * taken_ + taken;
}

void RunTime::ObserveFinished(Seconds taken, Clock::time_point now) {
  const Seconds sample = kRunTimeMargin * taken;
  expected_ = std::max(
      sample, (1 - kRunTimeDecay) * Expected(now) + kRunTimeDecay * sample);
  observed_at_ = now;
}

void RunTime::ObserveExpired(Seconds taken, Clock::time_point now) {
  // Without this, an estimate that is too short would never be corrected: every
  // job would start too late, and none would finish.
  expected_ = std::max(Expected(now), kRunTimeMargin * kRunTimeMargin * taken);
  observed_at_ = now;
}

Seconds RunTime::Expected(Clock::time_point now) const {
  const Seconds age = now - observed_at_;
  return age > kRunTimeMemory + 2 * expected_ ? Seconds(0) : expected_;
}

}  // namespace isosign::batch
