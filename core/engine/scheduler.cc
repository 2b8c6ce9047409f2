#include "core/engine/scheduler.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/secret.h"
#include "core/batch/run_batch.h"
#include "core/engine/machine.h"
#include "core/engine/observed_time.h"

namespace isosign::batch {
namespace {

// The target duration of a batch. It is short, so that a cheap call never waits
// for the whole of an expensive one.
constexpr Seconds kBatchTime{0.025};
// The minimum size of a full batch. Fewer rounds would share little.
constexpr size_t kSmallestBatch = 4;
// A group that is not full waits for scalar work at most this many times as
// long as it takes to run, or kBatchTime if that is longer.
constexpr double kMaxHoldFactor = 3;
// In choosing among queues, each counts as holding at least this much work. A
// queue feeds others once one of its jobs has more than this left after it.
constexpr Seconds kLeastBacklog{0.001};

// A job that fails this close to its deadline counts as expired. A caller that
// gives up at its deadline does so a moment before the deadline passes here.
constexpr std::chrono::milliseconds kDeadlineSlack{10};

constexpr char kClosing[] = "the engine is shutting down";

EngineOptions WithDefaults(EngineOptions options) {
  if (options.backend == nullptr) options.backend = AvailableBackends().back();
  if (options.workers <= 0) options.workers = UsableCpus();
  return options;
}

size_t RoundUp(size_t count, size_t unit) {
  return (count + unit - 1) / unit * unit;
}

// Returns `rounds` rounded down to whole groups, but at least enough groups for
// kSmallestBatch rounds.
size_t WholeGroups(size_t rounds, const Backend& backend) {
  const size_t lanes = backend.lanes;
  return std::max(rounds / lanes * lanes, RoundUp(kSmallestBatch, lanes));
}

// Returns the number of rounds in a full batch of `step`.
size_t BatchSize(const EngineOptions& options, const AnyStep& step,
                 Seconds round_time) {
  const auto fitting = static_cast<size_t>(
      std::min<double>(kBatchTime / round_time, kLargestBatch));
  // Scalar rounds share nothing, and their results wait for the whole batch. So
  // a batch holds no more than would fill the lanes of the step that follows.
  if (step.is_scalar()) {
    return std::clamp<size_t>(fitting, 1, options.backend->lanes);
  }
  if (options.batch_size > 0) return options.batch_size;
  return WholeGroups(fitting, *options.backend);
}

// Returns whether the job states a cost, and so is subject to admission.
bool HasCost(const Job& job) {
  return job.options.work.prime != nullptr ||
         job.options.work.word_products > 0;
}

// Records how long a job ran, to predict the time of later jobs of its kind.
void RecordRunTime(const Job& job) {
  if (!job.started || job.run_time == nullptr) return;
  const Clock::time_point now = Clock::now();
  if (job.suspension.error.ok()) {
    job.run_time->ObserveFinished(now - *job.started, now);
  } else if (now + kDeadlineSlack >= job.options.deadline) {
    job.run_time->ObserveExpired(now - *job.started, now);
  }
}

}  // namespace

Engine::Scheduler::Scheduler(EngineOptions options)
    : options_(WithDefaults(std::move(options))),
      admission_(options_.queue_bound, options_.workers),
      task_admission_(options_.queue_bound, options_.workers),
      slowdown_(std::make_unique<Slowdown>(options_.workers)),
      task_slowdown_(std::make_unique<Slowdown>(options_.workers)) {
  for (const Prime* prime : options_.calibrate) {
    EstimateTime({prime, 1}, *options_.backend);
  }
  try {
    for (int i = 0; i < options_.workers; ++i) {
      threads_.emplace_back([this] { RunTasks(); });
      threads_.emplace_back([this] { RunBatches(); });
    }
  } catch (const std::system_error&) {
    // Destroying the threads that did start would terminate the process.
    Close();
    throw;
  }
}

Engine::Scheduler::~Scheduler() { Close(); }

void Engine::Scheduler::Close() {
  Lock lock(mutex_);
  closing_ = true;
  for (const std::shared_ptr<Job>& job : jobs_) Stop(job, kClosing);
  has_no_jobs_.wait(lock, [this] { return jobs_.empty(); });
  closed_ = true;
  lock.unlock();
  has_ready_.notify_all();
  has_rounds_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Engine::Scheduler::Start(const std::shared_ptr<Job>& job) {
  const JobOptions& options = job->options;
  const Seconds work =
      EstimateTime(options.work + options.later_work, *options_.backend);
  const Clock::time_point now = Clock::now();
  job->suspension.resume = job->root->Attach(&job->suspension);

  Lock lock(mutex_);
  absl::Status refusal;
  if (closing_) {
    refusal = absl::CancelledError(kClosing);
  } else if (job->Abandoned(now)) {
    refusal = job->stop;
  } else if (!ready_.HasRoomFor(options.caller, options_.max_waiting_jobs)) {
    refusal = Refuse({Refusal::Reason::kQueueFull, kBatchTime},
                     absl::StrCat("the queue is full: ", ready_.size(),
                                  " calls are waiting to start"));
  } else if (HasCost(*job)) {
    refusal =
        AdmissionOf(*job).Admit(options.caller, work, options.deadline - now);
  }
  if (!refusal.ok()) {
    lock.unlock();
    std::exchange(job->root, nullptr)->Finish(refusal);
    return;
  }
  job->work_left = work;
  job->number = ++jobs_admitted_;
  job->run_time = RunTimeOf(options.work);
  jobs_.insert(job);
  ready_.Push(options.caller, job);
  // Notify under the lock. Once it is released, the job may end and its owner
  // may destroy the engine.
  has_ready_.notify_one();
}

std::shared_ptr<RunTime> Engine::Scheduler::RunTimeOf(const Work& work) {
  // This only bounds the map: all the algorithms together have fewer than a
  // hundred kinds of job.
  constexpr size_t kMaxKinds = 256;
  if (work.prime == nullptr) return nullptr;
  if (run_times_.size() > kMaxKinds) run_times_.clear();
  std::shared_ptr<RunTime>& run_time = run_times_[{work.prime, work.products}];
  if (run_time == nullptr) run_time = std::make_shared<RunTime>();
  return run_time;
}

void Engine::Scheduler::Cancel(const std::shared_ptr<Job>& job) {
  const Lock lock(mutex_);
  Stop(job, "the call was cancelled");
}

Load Engine::Scheduler::load() const {
  const Lock lock(mutex_);
  return {admission_.queued() + task_admission_.queued(), jobs_.size(),
          busy_workers_, slowdown_->factor()};
}

void Engine::Scheduler::RunTasks() {
  Lock lock(mutex_);
  while (true) {
    has_ready_.wait(lock, [this] { return closed_ || !ready_.empty(); });
    if (closed_) return;
    const std::shared_ptr<Job> job = ready_.Pop();
    const Clock::time_point start = Clock::now();
    const bool timed = HasCost(*job) && job->options.work.prime == nullptr &&
                       !job->Abandoned(start);
    Advance(job, lock);
    if (timed) {
      task_slowdown_->Observe(
          EstimateTime(job->options.work, *options_.backend),
          Clock::now() - start);
      task_admission_.SetSlowdown(task_slowdown_->factor());
    }
  }
}

Clock::time_point Engine::Scheduler::DueTime(const Queue& queue) const {
  const size_t waiting = queue.rounds.size();
  if (queue.step->is_scalar() || waiting >= queue.batch_size) {
    return Clock::time_point::min();
  }
  Clock::time_point due = Clock::time_point::min();
  if (options_.batch_wait.count() > 0) {
    due = queue.rounds.oldest() +
          std::chrono::ceil<Clock::duration>(options_.batch_wait);
  }
  // Scalar work releases a few rounds at a time, which would each run in mostly
  // idle lanes. While more scalar work is queued, they wait for a whole group.
  const size_t lanes = options_.backend->lanes;
  if (options_.batching == Batching::kShared && waiting < lanes &&
      std::ranges::any_of(queues_, &AnyStep::is_scalar, &Queue::step)) {
    const Seconds max_hold =
        std::max(kBatchTime, kMaxHoldFactor * lanes * queue.round_time);
    due = std::max(due, queue.rounds.HoldLimit(max_hold));
  }
  return due;
}

// The queue with the highest ratio of its wait to its backlog goes next. So a
// short queue overtakes long ones, but cannot starve them. A backlog counts as
// kBatchTime at most, so that the long queues take turns evenly.
//
// A queue that feeds other steps always counts as long. If it overtook them, it
// would start more jobs than they can finish, and those would expire half done.
std::list<Engine::Scheduler::Queue>::iterator Engine::Scheduler::NextQueue(
    Clock::time_point now) {
  auto next = queues_.end();
  double highest_ratio = -1;
  for (auto queue = queues_.begin(); queue != queues_.end(); ++queue) {
    if (DueTime(*queue) > now) continue;
    const Seconds backlog =
        queue->feeds_others
            ? kBatchTime
            : static_cast<double>(queue->rounds.size()) * queue->round_time;
    const double ratio = (now - queue->waiting_since) /
                         std::clamp(backlog, kLeastBacklog, kBatchTime);
    if (ratio > highest_ratio) {
      highest_ratio = ratio;
      next = queue;
    }
  }
  return next;
}

void Engine::Scheduler::RunBatches() {
  const auto due = [this](const Queue& queue) { return DueTime(queue); };
  Lock lock(mutex_);
  while (!closed_) {
    const auto queue = NextQueue(Clock::now());
    if (queue != queues_.end()) {
      Serve(queue, lock);
    } else if (queues_.empty()) {
      has_rounds_.wait(lock);
    } else {
      has_rounds_.wait_until(lock,
                             due(*std::ranges::min_element(queues_, {}, due)));
    }
  }
}

void Engine::Scheduler::Advance(const std::shared_ptr<Job>& job, Lock& lock) {
  Suspension& suspension = job->suspension;
  while (true) {
    suspension.round_failed = std::exchange(job->round_failed, false);
    if (suspension.round_failed && suspension.failure_is_error) {
      job->stop = absl::InternalError(kSureRoundFailed);
    }
    if (job->Abandoned(Clock::now())) {
      suspension.error = job->stop;
      break;
    }
    lock.unlock();
    std::exchange(suspension.resume, nullptr).resume();
    // A job that states only scalar work is a standard algorithm's. It computes
    // on secrets only inside OpenSSL, and is too quick to pay for a wipe.
    const bool is_standard =
        HasCost(*job) && job->options.work.prime == nullptr;
    if (!is_standard || job->rounds > 0 || suspension.resume) WipeStack();
    lock.lock();
    if (!suspension.resume) break;
    if (job->stop.ok()) Enqueue(job);
    if (job->rounds_left > 0) return;
  }

  RecordRunTime(*job);
  if (HasCost(*job)) {
    AdmissionOf(*job).Release(job->options.caller, job->work_left);
  }
  jobs_.erase(job);
  if (jobs_.empty()) has_no_jobs_.notify_all();
  lock.unlock();
  std::exchange(job->root, nullptr)->Finish(suspension.error);
  lock.lock();
}

void Engine::Scheduler::Enqueue(const std::shared_ptr<Job>& job) {
  const Clock::time_point now = Clock::now();
  for (Stage& stage : job->suspension.awaited.list) {
    if (stage.rounds.empty()) continue;
    auto queue = std::ranges::find(queues_, stage.step, &Queue::step);
    if (queue == queues_.end()) {
      const Seconds time = EstimateTime(stage.step->work(), *options_.backend);
      queue = queues_.insert(
          queue,
          {stage.step, time, BatchSize(options_, *stage.step, time), now});
    }
    job->has_scalar_work = job->has_scalar_work || stage.step->is_scalar();
    job->rounds_left += stage.rounds.size();
    const Seconds work_after =
        job->work_left -
        static_cast<double>(stage.rounds.size()) * queue->round_time;
    if (work_after > kLeastBacklog) queue->feeds_others = true;
    queue->rounds.Add(job, std::move(stage.rounds), now);
  }
  job->rounds = job->rounds_left;
  has_rounds_.notify_one();
}

size_t Engine::Scheduler::BatchLimit(const Queue& queue) const {
  const bool scalar = queue.step->is_scalar();
  if (options_.batch_wait.count() > 0 && !scalar) return queue.batch_size;
  // Leave a share of the queue for each of the other workers. One that is busy
  // now would otherwise come back to a few leftover rounds, and run them in
  // half-empty lanes.
  const size_t waiting = queue.rounds.size();
  size_t share = RoundUp(waiting, options_.workers) / options_.workers;
  if (!scalar && waiting > queue.step->lone_rounds()) {
    share = WholeGroups(share, *options_.backend);
  }
  return std::min(queue.batch_size, share);
}

void Engine::Scheduler::Serve(std::list<Queue>::iterator queue, Lock& lock) {
  const AnyStep& step = *queue->step;
  const Seconds round_time = queue->round_time;
  const Clock::time_point start = Clock::now();
  std::vector<Dropped> dropped;
  const TakenRounds taken = queue->rounds.Take(
      BatchLimit(*queue), options_.batching == Batching::kShared, start,
      dropped);
  // Do not time a batch that has idle lanes only because the queue ran out. It
  // says nothing about the speed under load.
  const bool timed = step.is_scalar() || queue->rounds.size() > 0 ||
                     taken.rounds.size() % options_.backend->lanes == 0;
  queue->waiting_since = start;
  if (queue->rounds.size() == 0) queues_.erase(queue);
  for (const auto& [job, rounds] : dropped)
    Drop(job, rounds + RemoveQueuedRounds(*job));
  if (taken.rounds.empty()) return;
  if (!queues_.empty()) has_rounds_.notify_one();

  ++busy_workers_;
  lock.unlock();
  const Mask passed = RunAndReport(step, taken);
  lock.lock();

  std::vector<std::shared_ptr<Job>> completed;
  for (size_t i = 0; i < taken.rounds.size(); ++i) {
    Job& job = *taken.owners[i];
    if (!passed[i] && !std::exchange(job.round_failed, true)) {
      job.rounds_left -= RemoveQueuedRounds(job);
    }
    if (job.options.work.prime != nullptr) {
      const Seconds done = std::min(round_time, job.work_left);
      job.work_left -= done;
      admission_.Complete(job.options.caller, done);
    }
    if (--job.rounds_left == 0) completed.push_back(taken.owners[i]);
  }
  for (const auto& job : std::set(taken.owners.begin(), taken.owners.end())) {
    if (job->options.on_progress) {
      job->options.on_progress(job->rounds - job->rounds_left, job->rounds);
    }
  }
  --busy_workers_;
  for (const std::shared_ptr<Job>& job : completed) Advance(job, lock);
  if (timed) {
    slowdown_->Observe(static_cast<double>(taken.rounds.size()) * round_time,
                       Clock::now() - start);
    admission_.SetSlowdown(slowdown_->factor());
  }
}

Mask Engine::Scheduler::RunAndReport(const AnyStep& step,
                                     const TakenRounds& taken) const {
  const size_t size = taken.rounds.size();
  const size_t lanes = UsesLanes(step, size) ? options_.backend->lanes : 1;
  Inverter inverter(options_.batching == Batching::kOff
                        ? Inverter::Sharing::kAlone
                        : Inverter::Sharing::kShared);
  Mask passed = RunBatch(step, *options_.backend, inverter, taken.rounds);
  if (options_.on_batch && !step.is_scalar()) {
    options_.on_batch({
        .rounds = size,
        .requests = std::set(taken.owners.begin(), taken.owners.end()).size(),
        .lanes = lanes > 1 ? RoundUp(size, lanes) : 0,
        .inversions = inverter.inversions(),
        .inverted_elements = inverter.elements(),
        .queue_waits = taken.first_waits,
    });
  }
  return passed;
}

size_t Engine::Scheduler::RemoveQueuedRounds(const Job& job) {
  size_t rounds = 0;
  for (Queue& queue : queues_) rounds += queue.rounds.Remove(job);
  queues_.remove_if(
      [](const Queue& queue) { return queue.rounds.size() == 0; });
  return rounds;
}

void Engine::Scheduler::Drop(const std::shared_ptr<Job>& job, size_t rounds) {
  if (rounds == 0) return;
  job->rounds_left -= rounds;
  if (job->rounds_left == 0) {
    ready_.Push(job->options.caller, job);
    has_ready_.notify_one();
  }
}

void Engine::Scheduler::Stop(const std::shared_ptr<Job>& job, const char* why) {
  if (job->stop.ok()) job->stop = absl::CancelledError(why);
  Drop(job, RemoveQueuedRounds(*job));
}

}  // namespace isosign::batch
