// Implements admission control, which uses estimates of work to decide whether
// a job may join the queues.

#ifndef ISOSIGN_CORE_ENGINE_ADMISSION_H_
#define ISOSIGN_CORE_ENGINE_ADMISSION_H_

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "core/engine/engine.h"

namespace isosign::batch {

// Returns a RESOURCE_EXHAUSTED status that carries `refusal`. RefusalOf reads
// it back.
absl::Status Refuse(const Refusal& refusal, const std::string& message);

// Tracks how much unfinished work each caller has, in estimated CPU time. It is
// guarded by the engine's mutex.
class Admission {
 public:
  Admission(Seconds queue_bound, int workers)
      : bound_(queue_bound * workers), workers_(workers) {}

  // Admits a job and counts its work, or returns a refusal. If there are no
  // other jobs, any job is admitted. Once the total work exceeds the bound, a
  // caller is admitted only while it holds no more than an equal share of the
  // bound. Above twice the bound, nobody is. A job is also refused unless it
  // and the work ahead of it fit in nine tenths of `time_left`.
  absl::Status Admit(const std::string& caller, Seconds work,
                     Seconds time_left);

  // Records that part of an admitted job's work is done.
  void Complete(const std::string& caller, Seconds work);
  // Records that an admitted job has ended. `work` is the part of its estimate
  // that was not given to Complete.
  void Release(const std::string& caller, Seconds work);

  // Sets how many times longer work now takes than its estimate. The factor
  // starts at 1.
  void SetSlowdown(double factor) { slowdown_ = factor; }

  // Returns the CPU time that the admitted work will take at that slowdown.
  Seconds queued() const { return queued_ * slowdown_; }

 private:
  // One caller's unfinished work and jobs.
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
