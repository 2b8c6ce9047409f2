// The engine's record of one submitted task.

#ifndef ISOSIGN_CORE_ENGINE_JOB_H_
#define ISOSIGN_CORE_ENGINE_JOB_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "core/batch/task.h"
#include "core/engine/engine.h"

namespace isosign::batch {

class RunTime;

class Job {
 public:
  Job(std::unique_ptr<Engine::AnyRoot> root, JobOptions options)
      : root(std::move(root)), options(std::move(options)) {}

  // Whether its queued rounds should be dropped instead of run.
  bool Abandoned(Clock::time_point now) {
    if (stop.ok() && now >= options.deadline) {
      stop = absl::DeadlineExceededError(
          "the deadline passed before the work was done");
    }
    return !stop.ok() || round_failed;
  }

  // Refuses the job if none of its rounds has run, and jobs like it now take
  // longer than it has left. Says whether it did.
  bool RefuseIfTooLate(Clock::time_point now);

  // These two belong to the thread that is running the task.
  std::unique_ptr<Engine::AnyRoot> root;
  Suspension suspension;

  const JobOptions options;

  // The rest is guarded by the engine's mutex.

  absl::Status stop;  // Why the job must end early, if it must.
  Seconds work_left{0};
  // Of the rounds that it is waiting for:
  size_t rounds = 0;
  size_t rounds_left = 0;
  bool round_failed = false;
  // Whether it has waited for a scalar step.
  bool has_scalar_work = false;
  // Older jobs have lower numbers.
  uint64_t number = 0;
  // When the first of its rounds was put in a batch.
  std::optional<Clock::time_point> started;
  // Shared by the jobs of its kind. Null if it states no work in rounds.
  std::shared_ptr<RunTime> run_time;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_JOB_H_
