// Decides, by estimated work, whether a job may join the queues.

#ifndef ISOSIGN_CORE_ENGINE_ADMISSION_H_
#define ISOSIGN_CORE_ENGINE_ADMISSION_H_

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "core/engine/engine.h"

namespace isosign::batch {

// RESOURCE_EXHAUSTED, which RefusalOf can read back.
absl::Status Refuse(const Refusal& refusal, const std::string& message);

// Guarded by the engine's mutex. Work is estimated CPU time.
class Admission {
 public:
  Admission(Seconds queue_bound, int workers)
      : bound_(queue_bound * workers), workers_(workers) {}

  // An idle engine admits any job. Past the bound, a caller is admitted only
  // while it holds less than an equal share, and nobody past twice the bound.
  // A job is also refused unless it and the work ahead of it fit in nine tenths
  // of `time_left`.
  absl::Status Admit(const std::string& caller, Seconds work,
                     Seconds time_left);

  // Part of an admitted job's work is done.
  void Complete(const std::string& caller, Seconds work);
  // An admitted job is over, with `work` not completed.
  void Release(const std::string& caller, Seconds work);

  // Says how many times longer work now takes than its estimate. It starts
  // as 1.
  void SetSlowdown(double factor) { slowdown_ = factor; }

  // The time that the admitted work will take at that speed.
  Seconds queued() const { return queued_ * slowdown_; }

 private:
  struct Share {
    Seconds work{0};
    size_t jobs = 0;
  };

  Seconds bound_;
  int workers_;
  Seconds queued_{0};
  std::map<std::string, Share> shares_;
  double slowdown_ = 1;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_ADMISSION_H_
