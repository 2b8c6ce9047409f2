// The engine's threads and queues.
//
// A job is always in exactly one place: in `ready_`, with a thread that is
// running its task, or waiting for rounds that are queued or in a batch. The
// thread that accounts for its last round takes it on.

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

  struct Queue {
    const AnyStep* step;
    Seconds round_time;
    size_t batch_size;
    RoundQueue rounds;
  };

  // The two kinds of thread.
  void RunTasks();
  void RunBatches();

  // These are called with the mutex held. Those that take the lock release it
  // while they run a scheme's code.

  // Runs the job's task until it waits for rounds or ends.
  void Advance(const std::shared_ptr<Job>& job, Lock& lock);
  void Enqueue(const std::shared_ptr<Job>& job);
  // Takes a batch from `queue`, runs it, and advances the jobs it completes.
  void Serve(std::list<Queue>::iterator queue, Lock& lock);
  // When the next batch of `queue` should start.
  Clock::time_point DueTime(const Queue& queue) const;
  // The most rounds to take from `queue` now.
  size_t BatchLimit(const Queue& queue) const;
  // Removes the job's queued rounds, and returns how many there were.
  size_t Withdraw(const Job& job);
  // Accounts for rounds that will not run.
  void Drop(const std::shared_ptr<Job>& job, size_t rounds);
  void Stop(const std::shared_ptr<Job>& job, const char* why);

  // The record of run times that the jobs with this work share.
  std::shared_ptr<RunTime> RunTimeOf(const Work& work);

  // A job with rounds competes for the workers, and any other for the threads
  // that start jobs. So neither counts the work of the other kind.
  Admission& AdmissionOf(const Job& job) {
    return job.options.work.prime != nullptr ? admission_ : task_admission_;
  }

  // Needs no lock. Returns the rounds that passed.
  Mask RunAndReport(const AnyStep& step, const TakenRounds& taken) const;

  const EngineOptions options_;

  mutable std::mutex mutex_;
  std::condition_variable has_ready_;
  std::condition_variable has_rounds_;
  std::condition_variable has_no_jobs_;
  Admission admission_;
  Admission task_admission_;
  const std::unique_ptr<Slowdown> slowdown_;
  const std::unique_ptr<Slowdown> task_slowdown_;
  std::map<std::pair<const Prime*, double>, std::shared_ptr<RunTime>>
      run_times_;
  uint64_t jobs_admitted_ = 0;
  std::unordered_set<std::shared_ptr<Job>> jobs_;
  FairQueue<std::shared_ptr<Job>> ready_;
  // None is empty. The one that was served last is at the back.
  std::list<Queue> queues_;
  int busy_workers_ = 0;
  bool closing_ = false;  // No more jobs are accepted.
  bool closed_ = false;   // None is left.

  std::vector<std::thread> threads_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_SCHEDULER_H_
