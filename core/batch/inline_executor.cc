#include "core/batch/inline_executor.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/secret.h"
#include "core/batch/run_batch.h"

namespace isosign::batch {
namespace {

// The state of one task, and the progress of the rounds that it is waiting for.
struct InlineJob {
  Suspension suspension;
  size_t rounds = 0;
  size_t rounds_done = 0;
};

struct WaitingRound {
  void* round;
  InlineJob* job;
};

// The rounds of all the tasks that wait for one step.
struct StepQueue {
  const AnyStep* step;
  std::vector<WaitingRound> rounds;
};

// Runs the job's task until it ends or waits for rounds, which are then added
// to `queues`.
void Advance(InlineJob& job, std::vector<StepQueue>& queues) {
  Suspension& suspension = job.suspension;
  if (suspension.round_failed && suspension.failure_is_error) {
    suspension.error = absl::InternalError(kSureRoundFailed);
    suspension.resume = nullptr;
    return;
  }
  std::exchange(suspension.resume, nullptr).resume();
  if (!suspension.resume) return;

  suspension.round_failed = false;
  job.rounds = job.rounds_done = 0;
  for (const Stage& stage : suspension.awaited.list) {
    auto queue = std::ranges::find(queues, stage.step, &StepQueue::step);
    if (queue == queues.end()) queue = queues.insert(queue, {stage.step, {}});
    for (void* round : stage.rounds) queue->rounds.push_back({round, &job});
    job.rounds += stage.rounds.size();
  }
}

// Runs the queue's rounds in batches. Once a round has failed, the later rounds
// of its job are skipped.
void RunQueue(const StepQueue& queue, const Backend& backend,
              const Executor::ProgressCallback& on_progress) {
  for (auto next = queue.rounds.begin(); next != queue.rounds.end();) {
    std::vector<void*> rounds;
    std::vector<InlineJob*> jobs;
    for (; next != queue.rounds.end() && rounds.size() < kLargestBatch;
         ++next) {
      if (next->job->suspension.round_failed) continue;
      rounds.push_back(next->round);
      jobs.push_back(next->job);
    }
    if (rounds.empty()) return;

    Inverter inverter;
    const Mask passed = RunBatch(*queue.step, backend, inverter, rounds);
    for (size_t i = 0; i < jobs.size(); ++i) {
      InlineJob& job = *jobs[i];
      if (!passed[i]) job.suspension.round_failed = true;
      ++job.rounds_done;
      const bool is_last_of_job = i + 1 == jobs.size() || jobs[i + 1] != &job;
      if (on_progress && is_last_of_job) {
        on_progress(job.rounds_done, job.rounds);
      }
    }
  }
}

}  // namespace

std::vector<absl::Status> InlineExecutor::Execute(
    std::vector<Task<bool>> tasks, const ProgressCallback& on_progress) const {
  std::vector<InlineJob> jobs(tasks.size());
  for (size_t i = 0; i < tasks.size(); ++i) {
    Suspension& suspension = jobs[i].suspension;
    suspension.resume = tasks[i].Attach(&suspension, std::noop_coroutine());
  }

  const auto is_running = [](const InlineJob& job) {
    return static_cast<bool>(job.suspension.resume);
  };
  while (std::ranges::any_of(jobs, is_running)) {
    std::vector<StepQueue> queues;
    for (InlineJob& job : jobs) {
      if (is_running(job)) Advance(job, queues);
    }
    WipeStack();
    for (const StepQueue& queue : queues)
      RunQueue(queue, backend_, on_progress);
  }

  tasks.clear();
  std::vector<absl::Status> statuses;
  statuses.reserve(jobs.size());
  for (const InlineJob& job : jobs) statuses.push_back(job.suspension.error);
  return statuses;
}

}  // namespace isosign::batch
