// Defines Job, the engine's record of one submitted task.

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

  // Returns whether the job's queued rounds should be dropped, because it was
  // stopped or one of its rounds failed. Sets `stop` if the deadline has
  // passed.
  bool Abandoned(Clock::time_point now) {
    if (stop.ok() && now >= options.deadline) {
      stop = absl::DeadlineExceededError(
          "the deadline passed before the work was done");
    }
    return !stop.ok() || round_failed;
  }

  // Refuses the job if none of its rounds has run, and jobs of its kind now
  // take longer than it has left. Returns whether it refused the job.
  bool RefuseIfTooLate(Clock::time_point now);

  // Only the thread that is running the task uses these two members.
  std::unique_ptr<Engine::AnyRoot> root;
  Suspension suspension;

  const JobOptions options;

  // The remaining members are guarded by the engine's mutex.

  // The reason why the job must end early, or OK.
  absl::Status stop;
  // The part of the job's estimated CPU time that is not done yet.
  Seconds work_left{0};
  // The number of rounds that the job is waiting for, how many of them are
  // still queued or running, and whether one has failed.
  size_t rounds = 0;
  size_t rounds_left = 0;
  bool round_failed = false;
  // Whether the job has ever waited for a scalar step.
  bool has_scalar_work = false;
  // The job's sequence number. Older jobs have lower numbers.
  uint64_t number = 0;
  // The time when its first round was put in a batch.
  std::optional<Clock::time_point> started;
  // The recent run time of jobs of this kind, which they share. It is null if
  // the job's stated work has no prime.
  std::shared_ptr<RunTime> run_time;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_JOB_H_
