// What the engine learns about its own speed while it runs. Estimates of work
// rest on one timing at the start, which knows nothing of a busy machine or a
// CPU quota. Both classes are guarded by the engine's mutex.

#ifndef ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_
#define ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_

#include "core/engine/engine.h"

namespace isosign::batch {

// How many times longer work takes on the wall clock than its estimate, over
// about the last half second of each thread's work.
class Slowdown {
 public:
  explicit Slowdown(int threads);

  void Observe(Seconds estimated, Seconds taken);
  double factor() const { return taken_ / estimated_; }

 private:
  const Seconds window_;
  // Sums in which older work weighs less.
  Seconds estimated_;
  Seconds taken_;
};

// How long jobs of one kind have lately needed from their first batch to their
// end, among whatever else shared the workers. It follows the slower ones.
class RunTime {
 public:
  void ObserveFinished(Seconds taken, Clock::time_point now);
  // For a job that met its deadline after `taken`, and needed longer.
  void ObserveExpired(Seconds taken, Clock::time_point now);

  // Zero if no such job has ended lately, since the load may have changed.
  Seconds Expected(Clock::time_point now) const;

 private:
  Seconds expected_{0};
  Clock::time_point observed_at_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_OBSERVED_TIME_H_
