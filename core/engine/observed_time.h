// Tracks the engine's real speed while it runs. Estimates of work are based on
// one measurement at startup, which does not account for a busy machine or a
// CPU quota. Both classes are guarded by the engine's mutex.

#ifndef ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_
#define ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_

#include "core/engine/engine.h"

namespace isosign::batch {

// Tracks how many times longer work takes on the wall clock than its estimate,
// averaged over about the last half second of each thread's work.
class Slowdown {
 public:
  explicit Slowdown(int threads);

  void Observe(Seconds estimated, Seconds taken);
  double factor() const { return taken_ / estimated_; }

 private:
  const Seconds window_;
  // The sums of the estimated and the actual times, in which older work has
  // exponentially less weight.
  Seconds estimated_;
  Seconds taken_;
};

// Tracks how long jobs of one kind have recently taken from their first batch
// to their end, including the time lost to other work. The estimate rises at
// once after a slow job, and falls gradually after fast ones.
class RunTime {
 public:
  // Records a job that succeeded after running for `taken`.
  void ObserveFinished(Seconds taken, Clock::time_point now);
  // Records a job whose deadline passed after it had run for `taken`, and which
  // therefore needed longer.
  void ObserveExpired(Seconds taken, Clock::time_point now);

  // Returns how long the next job is expected to take. Returns zero if no such
  // job has ended recently, since the load may have changed.
  Seconds Expected(Clock::time_point now) const;

 private:
  Seconds expected_{0};
  Clock::time_point observed_at_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_
