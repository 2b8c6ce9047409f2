// Declares the engine's implementation, which owns its threads and queues.
//
// A job is always in exactly one place: in `ready_`, with a thread that is
// running its task, or waiting for rounds that are queued or in a batch. The
// thread that accounts for its last round is responsible for resuming it.

#ifndef ISOSIGN_CORE_ENGINE_SCHEDULER_H_
#define ISOSIGN_CORE_ENGINE_SCHEDULER_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/batch/step.h"
#include "core/engine/admission.h"
#include "core/engine/engine.h"
#include "core/engine/fair_queue.h"
#include "core/engine/job.h"
#include "core/engine/round_queue.h"

namespace isosign::batch {

class Slowdown;

class Engine::Scheduler {
 public:
  explicit Scheduler(EngineOptions options);
  ~Scheduler();

  void Start(const std::shared_ptr<Job>& job);
  void Cancel(const std::shared_ptr<Job>& job);
  Load load() const;
  const EngineOptions& options() const { return options_; }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // The rounds that wait for one step.
  struct Queue {
    const AnyStep* step;
    // The estimated time of one round, and the size of a full batch.
    Seconds round_time;
    size_t batch_size;
    // The time when the queue was made, or last gave a batch.
    Clock::time_point waiting_since;
    // Whether any job that has joined the queue has more work after this step.
    bool feeds_others = false;
    RoundQueue rounds;
  };

  // Cancels the jobs that are left, waits for them, and joins the threads.
  void Close();

  // The main loops of the two pools of threads. RunTasks advances the jobs in
  // `ready_`, and RunBatches is a worker.
  void RunTasks();
  void RunBatches();

  // The following methods are called with the mutex held. Those that have a
  // `lock` parameter release it while they run a scheme's code.

  // Runs the job's task until it waits for rounds or ends.
  void Advance(const std::shared_ptr<Job>& job, Lock& lock);
  // Adds the rounds that the job is waiting for to their queues.
  void Enqueue(const std::shared_ptr<Job>& job);
  // Takes a batch from `queue`, runs it, and advances the jobs it completes.
  void Serve(std::list<Queue>::iterator queue, Lock& lock);
  // Returns the queue whose batch should run next, or the end if none is due.
  std::list<Queue>::iterator NextQueue(Clock::time_point now);
  // Returns the time when the next batch of `queue` should start.
  Clock::time_point DueTime(const Queue& queue) const;
  // Returns the maximum number of rounds to take from `queue` now.
  size_t BatchLimit(const Queue& queue) const;
  // Removes the job's queued rounds, and returns how many there were.
  size_t RemoveQueuedRounds(const Job& job);
  // Accounts for rounds that will not run. If they were the job's last, it
  // moves the job to `ready_`.
  void Drop(const std::shared_ptr<Job>& job, size_t rounds);
  // Marks the job as cancelled with the message `why`, unless it is stopped
  // already, and drops its queued rounds.
  void Stop(const std::shared_ptr<Job>& job, const char* why);

  // Returns the record of run times that the jobs with this work share, or null
  // if the work has no prime.
  std::shared_ptr<RunTime> RunTimeOf(const Work& work);

  // Returns the Admission that counts this job. A job with rounds competes for
  // the workers, and any other job for the threads that start jobs. So neither
  // kind counts the work of the other.
  Admission& AdmissionOf(const Job& job) {
    return job.options.work.prime != nullptr ? admission_ : task_admission_;
  }

  // Runs one batch, reports it to `on_batch`, and returns a mask of the rounds
  // that passed. It needs no lock.
  Mask RunAndReport(const AnyStep& step, const TakenRounds& taken) const;

  const EngineOptions options_;

  mutable std::mutex mutex_;
  std::condition_variable has_ready_;
  std::condition_variable has_rounds_;
  std::condition_variable has_no_jobs_;
  // In these two pairs, the first member is for jobs with rounds, and the
  // `task_` member is for jobs without.
  Admission admission_;
  Admission task_admission_;
  const std::unique_ptr<Slowdown> slowdown_;
  const std::unique_ptr<Slowdown> task_slowdown_;
  std::map<std::pair<const Prime*, double>, std::shared_ptr<RunTime>>
      run_times_;
  uint64_t jobs_admitted_ = 0;
  std::unordered_set<std::shared_ptr<Job>> jobs_;
  // The jobs that are new, or whose remaining rounds were dropped.
  FairQueue<std::shared_ptr<Job>> ready_;
  // A queue for each step that has rounds waiting.
  std::list<Queue> queues_;
  int busy_workers_ = 0;
  bool closing_ = false;  // No more jobs are accepted.
  bool closed_ = false;   // No jobs are left, and the threads exit.

  std::vector<std::thread> threads_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_SCHEDULER_H_
