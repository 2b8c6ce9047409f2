// Declares the engine, which runs jobs. It gathers the rounds that wait for the
// same step, from all jobs, into batches that share vector lanes and
// inversions.
//
// The engine has two pools of threads: one starts jobs, and the other, the
// *workers*, runs batches. So a job with no rounds never waits behind a batch.
// A job that has waited for rounds continues on the worker that finished them.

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

// The choice of which rounds may share a batch.
enum class Batching {
  kShared,   // A batch takes rounds from every waiting request.
  kRequest,  // A batch takes rounds from one request.
  kOff,      // Like kRequest, but each element is inverted alone.
};

// The statistics of one batch, for EngineOptions::on_batch.
struct BatchReport {
  size_t rounds = 0;
  size_t requests = 0;
  // The number of lanes that ran, including idle ones. It is 0 if the batch ran
  // without lanes.
  size_t lanes = 0;
  uint64_t inversions = 0;
  uint64_t inverted_elements = 0;
  // The time spent in the queue by each request whose first round of this step
  // was in the batch.
  std::vector<Seconds> queue_waits;
};

struct EngineOptions {
  // The backend for field arithmetic. Null picks the fastest one that this CPU
  // has.
  const Backend* backend = nullptr;
  Batching batching = Batching::kShared;
  // The number of workers. 0 means one for each CPU that the affinity mask and
  // the cgroup's quota allow.
  int workers = 0;
  // The maximum number of rounds in a batch, except for scalar steps. 0 sizes
  // batches to last about 25 ms.
  size_t batch_size = 0;
  // How long a batch that is not full waits for more rounds. Apart from this,
  // rounds that follow scalar work wait briefly to fill one group of lanes, but
  // only while the workers have more scalar work to do.
  Seconds batch_wait{0};
  // The bound on queued work, as the estimated time that all the workers
  // together would need for it.
  Seconds queue_bound{30};
  // The maximum number of jobs that may wait to start. One caller may have 7/8
  // of them.
  size_t max_waiting_jobs = 4096;
  // The primes whose speed is measured when the engine starts. Any other prime
  // is measured when a job first names it.
  std::vector<const Prime*> calibrate;
  // A callback that a worker calls after each batch of field arithmetic, before
  // any of the batch's jobs continues.
  std::function<void(const BatchReport&)> on_batch;
};

struct JobOptions {
  // The name of the job's caller. Callers take turns, however many jobs each
  // has.
  std::string caller;
  Clock::time_point deadline = Clock::time_point::max();
  // The estimated cost of the whole job, for admission.
  Work work;
  // A callback that is called after each batch with (done, total), which count
  // the rounds that the job is waiting for. It runs under the engine's lock, so
  // it must return quickly and must not call the engine.
  std::function<void(size_t, size_t)> on_progress;
  // The work of the jobs that the same request may submit after this one.
  // Admission counts it for as long as this job lasts.
  Work later_work;
};

// A snapshot of how busy the engine is.
struct Load {
  // The CPU time that the unfinished work will take, at the recent speed.
  Seconds queued_work{0};
  size_t jobs = 0;
  int busy_workers = 0;
  // How many times longer batches have recently taken than their estimates.
  double slowdown = 1;
};

// The reason why a job was refused with RESOURCE_EXHAUSTED before any of its
// rounds ran, and when to try again.
struct Refusal {
  enum class Reason { kQueueFull, kDeadline };
  Reason reason;
  Seconds retry_after;
};
// Returns the Refusal that `status` carries, if it has one.
std::optional<Refusal> RefusalOf(const absl::Status& status);

class Job;

// Runs jobs on threads that it owns. Any number of threads may use it at once.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  // Cancels the remaining jobs, and waits until their callbacks have returned.
  ~Engine();

  // Starts `task` as a job, and returns at once with a handle for Cancel.
  // `done` is called with the result exactly once, with no lock held: on one of
  // the engine's threads, or inside this call if the job is refused. Besides
  // the task's own errors, it may get RESOURCE_EXHAUSTED, DEADLINE_EXCEEDED or
  // CANCELLED. The task is destroyed before `done` is called.
  template <class T, class Done>
  std::shared_ptr<Job> Submit(Task<T> task, JobOptions options, Done done) {
    return Start(
        std::make_unique<Root<T, Done>>(std::move(task), std::move(done)),
        std::move(options));
  }

  // Submits `task` and waits for its result. Do not call this on the engine's
  // own threads.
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

  // Cancels a job. Its queued rounds are dropped, and it ends when its running
  // batches have finished. `done` is never called inside this call. Cancelling
  // a null or finished job does nothing.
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
