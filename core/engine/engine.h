// Runs jobs, and gathers like rounds from all of them into batches that share
// vector lanes and inversions.
//
// A job starts on a pool of its own, so one with no rounds never waits behind a
// batch. After its first rounds it goes on in whichever worker finished them.

#ifndef ISOSIGN_CORE_ENGINE_ENGINE_H_
#define ISOSIGN_CORE_ENGINE_ENGINE_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/batch/task.h"
#include "core/batch/work.h"
#include "core/field/backend.h"

namespace isosign::batch {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

enum class Batching {
  kShared,   // A batch takes rounds from every waiting request.
  kRequest,  // A batch takes rounds from one request.
  kOff,      // As kRequest, and each element is inverted alone.
};

struct BatchReport {
  size_t rounds = 0;
  size_t requests = 0;
  // The lanes that ran, idle ones included; 0 if the scalar kernel ran.
  size_t lanes = 0;
  uint64_t inversions = 0;
  uint64_t inverted_elements = 0;
  // For each request that had its first turn at a step, how long it waited.
  std::vector<Seconds> queue_waits;
};

struct EngineOptions {
  // Null picks the fastest that this CPU has.
  const Backend* backend = nullptr;
  Batching batching = Batching::kShared;
  // 0 is one for each CPU that the affinity mask and the cgroup's quota allow.
  int workers = 0;
  // The most rounds in a batch. 0 sizes batches to last about 25 ms.
  size_t batch_size = 0;
  // How long a batch that is not full waits for more rounds. Apart from this,
  // rounds that follow scalar work wait briefly to fill one group of lanes, but
  // only while the workers have more scalar work to do.
  Seconds batch_wait{0};
  // The estimated work that may be queued, as time on all the workers.
  Seconds queue_bound{30};
  // The most jobs that may wait to start; one caller may have 7/8 of them.
  size_t max_waiting_jobs = 4096;
  // The primes whose speed is measured at start. Any other is measured when
  // the first job names it.
  std::vector<const Prime*> calibrate;
  // Called by a worker after each batch of field arithmetic, before any of its
  // jobs goes on.
  std::function<void(const BatchReport&)> on_batch;
};

struct JobOptions {
  // Callers take turns, however many jobs each has.
  std::string caller;
  Clock::time_point deadline = Clock::time_point::max();
  Work work;
  // Told (done, total) after each batch of the rounds being awaited. Calls are
  // made under the engine's lock: be brief, and do not call the engine.
  std::function<void(size_t, size_t)> on_progress;
  // The work of the jobs that the same request may submit after this one.
  // Admission counts it for as long as this job lasts.
  Work later_work;
};

struct Load {
  Seconds queued_work{0};  // The workers' time, at the speed observed lately.
  size_t jobs = 0;
  int busy_workers = 0;
  // How many times longer batches have lately taken than their estimates.
  double slowdown = 1;
};

// Why a job was refused with RESOURCE_EXHAUSTED, before any of its rounds ran.
struct Refusal {
  enum class Reason { kQueueFull, kDeadline };
  Reason reason;
  Seconds retry_after;
};
std::optional<Refusal> RefusalOf(const absl::Status& status);

class Job;

class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  // Cancels the jobs that are left, and returns after their callbacks.
  ~Engine();

  // Starts `task` and returns at once. `done` is called exactly once, with no
  // lock held: on one of the engine's threads, or inside this call if the job
  // is refused. Beside the task's own errors it may get RESOURCE_EXHAUSTED,
  // DEADLINE_EXCEEDED or CANCELLED. The task is destroyed before the call.
  template <class T, class Done>
  std::shared_ptr<Job> Submit(Task<T> task, JobOptions options, Done done) {
    return Start(
        std::make_unique<Root<T, Done>>(std::move(task), std::move(done)),
        std::move(options));
  }

  // Submits `task` and waits. Not for the engine's own threads.
  template <class T>
  absl::StatusOr<T> Run(Task<T> task, JobOptions options = {}) {
    std::promise<absl::StatusOr<T>> promise;
    auto future = promise.get_future();
    Submit(std::move(task), std::move(options),
           [promise = std::move(promise)](absl::StatusOr<T> result) mutable {
             promise.set_value(std::move(result));
           });
    return future.get();
  }

  // Drops the job's queued rounds; it ends when its running batches do. `done`
  // is never called inside this call. Harmless for a null or finished job.
  void Cancel(const std::shared_ptr<Job>& job);

  Load load() const;
  int workers() const;
  const Backend& backend() const;

 private:
  friend class Job;
  class Scheduler;

  // A submitted task and its callback, with their types erased.
  class AnyRoot {
   public:
    virtual ~AnyRoot() = default;
    virtual std::coroutine_handle<> Attach(Suspension* job) = 0;
    virtual void Finish(const absl::Status& status) = 0;
  };

  template <class T, class Done>
  class Root final : public AnyRoot {
   public:
    Root(Task<T> task, Done done)
        : task_(std::move(task)), done_(std::move(done)) {}
    std::coroutine_handle<> Attach(Suspension* job) override {
      return task_->Attach(job, std::noop_coroutine());
    }
    void Finish(const absl::Status& status) override {
      absl::StatusOr<T> result = status.ok()
                                     ? absl::StatusOr<T>(task_->TakeResult())
                                     : absl::StatusOr<T>(status);
      task_.reset();
      done_(std::move(result));
    }

   private:
    std::optional<Task<T>> task_;
    Done done_;
  };

  std::shared_ptr<Job> Start(std::unique_ptr<AnyRoot> root, JobOptions options);

  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_ENGINE_H_
