#include "core/engine/engine.h"

#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/batch/probe.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

using batch::Batching;
using batch::Engine;
using ::testing::ElementsAre;

Task<int> Immediately(absl::StatusOr<int> result) { co_return result; }

// An engine with one worker, which a batch of the job "-" keeps busy while the
// test queues others behind it.
class HeldEngine {
 public:
  explicit HeldEngine(batch::EngineOptions options = {})
      : engine(Configure(std::move(options))) {
    probe.Hold();
    jobs_.emplace_back(engine, probe.Job('-', 1));
    probe.AwaitBatches(1);
  }
  ~HeldEngine() { probe.Release(); }

  // Returns once the job's rounds are queued.
  std::shared_ptr<batch::Job> Queue(Task<bool> task,
                                    batch::JobOptions options = {}) {
    jobs_.emplace_back(engine, std::move(task), std::move(options));
    // Tasks start in order on the one task thread, and need no worker.
    EXPECT_EQ(Must(engine.Run(Immediately(7))), 7);
    return jobs_.back().job();
  }

  // Returns the queued jobs' results.
  std::vector<absl::StatusOr<bool>> Finish() {
    probe.Release();
    std::vector<absl::StatusOr<bool>> results;
    results.reserve(jobs_.size());
    for (Pending<bool>& job : jobs_) results.push_back(job.Wait());
    results.erase(results.begin());
    return results;
  }

  Probe probe;
  std::vector<batch::BatchReport> reports;
  Engine engine;

 private:
  batch::EngineOptions Configure(batch::EngineOptions options) {
    options.backend = &Emulated();
    options.workers = 1;
    if (options.batch_size == 0) options.batch_size = 8;
    options.on_batch = [this](const auto& report) {
      reports.push_back(report);
    };
    return options;
  }

  std::vector<Pending<bool>> jobs_;
};

TEST(Engine, SharedBatchesDealFromEveryRequestAndInvertOnce) {
  HeldEngine held;
  held.Queue(held.probe.Job('a', 9), {.caller = "1"});
  held.Queue(held.probe.Job('b', 5), {.caller = "2"});
  EXPECT_THAT(held.Finish(), ElementsAre(true, true));
  EXPECT_THAT(held.probe.batches(), ElementsAre("-", "abababab", "abaaaa"));
  const batch::BatchReport& first = held.reports[1];
  EXPECT_EQ(first.requests, 2);
  EXPECT_EQ(first.inversions, 1);
  EXPECT_EQ(first.inverted_elements, 8);
  EXPECT_EQ(first.queue_waits.size(), 2);
  EXPECT_EQ(held.reports[2].rounds, 6);
  EXPECT_EQ(held.reports[2].lanes, 8);
}

TEST(Engine, TheOtherModesKeepRequestsApart) {
  for (const Batching mode : {Batching::kRequest, Batching::kOff}) {
    HeldEngine held({.batching = mode});
    held.Queue(held.probe.Job('a', 11), {.caller = "1"});
    held.Queue(held.probe.Job('b', 5), {.caller = "2"});
    EXPECT_THAT(held.Finish(), ElementsAre(true, true));
    EXPECT_THAT(held.probe.batches(),
                ElementsAre("-", "aaaaaaaa", "bbbbb", "aaa"));
    EXPECT_EQ(held.reports[1].lanes, 8);
    EXPECT_EQ(held.reports[1].inversions, mode == Batching::kOff ? 8 : 1);
  }
}

TEST(Engine, ACallerWithManyRequestsGetsOneShare) {
  HeldEngine held;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    held.Queue(held.probe.Job(letter, 8), {.caller = "greedy"});
  }
  held.Queue(held.probe.Job('x', 8), {.caller = "modest"});
  held.Finish();
  EXPECT_THAT(held.probe.batches(),
              ElementsAre("-", "axbxaxbx", "axbxaxbx", "abababab", "cdcdcdcd",
                          "cdcdcdcd"));
}

TEST(Engine, TheWindowIsBoundedButShortRequestsFillABatch) {
  HeldEngine held({.batch_size = 16});
  for (char letter = 'a'; letter <= 'j'; ++letter) {
    held.Queue(held.probe.Job(letter, 3), {.caller = {letter}});
  }
  held.Finish();
  EXPECT_EQ(held.probe.batches()[1], "abcdefghabcdefgh");

  HeldEngine lone_caller;
  for (char letter = 'a'; letter <= 'h'; ++letter) {
    lone_caller.Queue(lone_caller.probe.Job(letter, 1));
  }
  lone_caller.Finish();
  EXPECT_THAT(lone_caller.probe.batches(), ElementsAre("-", "abcdefgh"));
}

TEST(Engine, WorkersRotateAmongSteps) {
  Probe other;
  HeldEngine held;
  held.Queue(held.probe.Job('a', 24));
  held.Queue(other.Job('b', 3));
  held.Finish();
  std::vector<size_t> sizes;
  sizes.reserve(held.reports.size());
  for (const auto& report : held.reports) sizes.push_back(report.rounds);
  EXPECT_THAT(sizes, ElementsAre(1, 8, 3, 8, 8));
}

// Queues a job for each of the long steps 'a' and 'b', and then one for the
// short step 'x', which states `work` as its whole cost. Returns the order in
// which the steps run. They are long or short only by their stated costs.
std::string OrderOfSteps(const batch::Work& work) {
  std::string order;
  const auto step = [&](char letter, double products) {
    return batch::Step<int>({&kToy31, products},
                            [&order, letter](const auto&) { order += letter; });
  };
  const auto job = [](const batch::Step<int>& step) -> Task<bool> {
    int round = 0;
    co_return co_await step.On(round);
  };
  const batch::Step<int> first = step('a', 1e15);
  const batch::Step<int> second = step('b', 1e15);
  const batch::Step<int> cheap = step('x', 1);
  HeldEngine held;
  const auto start = batch::Clock::now();
  held.Queue(job(first));
  held.Queue(job(second));
  held.Queue(job(cheap), {.work = work});
  // After this, no queue has waited more than twice as long as another.
  std::this_thread::sleep_for(batch::Clock::now() - start);
  EXPECT_THAT(held.Finish(), ElementsAre(true, true, true));
  return order;
}

TEST(Engine, AShortQueueOvertakesLongOnesThatCameFirst) {
  EXPECT_EQ(OrderOfSteps({&kToy31, 1}), "xab");
}

TEST(Engine, AShortQueueTakesItsTurnIfItsJobsHaveMoreToDo) {
  EXPECT_EQ(OrderOfSteps({&kToy31, 1e15}), "abx");
}

TEST(Engine, OneOrTwoRoundsTakeTheScalarKernel) {
  for (const size_t rounds : {1, 2, 3}) {
    HeldEngine held;
    held.Queue(held.probe.Job('a', rounds));
    held.Finish();
    EXPECT_EQ(held.reports[1].lanes, rounds == 3 ? 8 : 0);
  }
}

TEST(Engine, AZeroDenominatorFailsItsOwnRequestAndDropsTheRestOfIt) {
  HeldEngine held;
  held.Queue(held.probe.Job('a', 100, 1), {.caller = "1"});
  held.Queue(held.probe.Job('b', 7), {.caller = "2"});
  EXPECT_THAT(held.Finish(), ElementsAre(false, true));
  EXPECT_THAT(held.probe.batches(), ElementsAre("-", "abababab", "bbb"));
}

TEST(Engine, CancelledAndExpiredRoundsNeverRun) {
  HeldEngine held;
  const auto deadline = batch::Clock::now() + std::chrono::milliseconds(50);
  held.engine.Cancel(held.Queue(held.probe.Job('a', 20)));
  held.Queue(held.probe.Job('b', 20), {.deadline = deadline});
  held.Queue(held.probe.Job('c', 3));
  std::this_thread::sleep_until(deadline);
  const auto results = held.Finish();
  EXPECT_TRUE(absl::IsCancelled(results[0].status()));
  EXPECT_TRUE(absl::IsDeadlineExceeded(results[1].status()));
  EXPECT_THAT(held.probe.batches(), ElementsAre("-", "ccc"));
}

TEST(Engine, ACancelledJobEndsWithItsRunningBatch) {
  Probe probe;
  Engine engine({.backend = &Portable(), .workers = 1, .batch_size = 4});
  probe.Hold();
  Pending job(engine, probe.Job('a', 100), {.work = {&kToy31, 100}});
  probe.AwaitBatches(1);
  engine.Cancel(job.job());
  EXPECT_EQ(engine.load().jobs, 1);
  EXPECT_EQ(engine.load().busy_workers, 1);
  probe.Release();
  EXPECT_TRUE(absl::IsCancelled(job.Wait().status()));
  EXPECT_THAT(probe.batches(), ElementsAre("aaaa"));
  EXPECT_EQ(engine.load().queued_work.count(), 0);
}

TEST(Engine, OneRequestSpreadsOverIdleWorkers) {
  Probe probe;
  Engine engine({.backend = &Emulated(), .workers = 3, .batch_size = 64});
  probe.Hold();
  Pending job(engine, probe.Job('a', 48));
  probe.AwaitBatches(3);
  EXPECT_EQ(engine.load().busy_workers, 3);
  probe.Release();
  EXPECT_TRUE(Must(job.Wait()));
  for (const std::string& batch : probe.batches())
    EXPECT_EQ(batch.size() % 8, 0);
}

TEST(Engine, AWaitingBatchStartsWhenFullOrWhenDue) {
  Probe probe;
  Engine patient({.backend = &Portable(),
                  .workers = 1,
                  .batch_size = 4,
                  .batch_wait = batch::Seconds(600)});
  Pending first(patient, probe.Job('a', 1));
  EXPECT_TRUE(Must(patient.Run(probe.Job('b', 3))));
  Engine brisk({.backend = &Portable(), .batch_wait = batch::Seconds(0.01)});
  EXPECT_TRUE(Must(brisk.Run(probe.Job('c', 1))));
  EXPECT_THAT(probe.batches(), ElementsAre("abbb", "c"));
}

TEST(Engine, RefusesWorkPastItsBoundButNotJobsWithoutRounds) {
  HeldEngine held({.queue_bound = batch::Seconds(1)});
  const batch::JobOptions dear = {.work = {&kToy31, 1e15}};
  held.Queue(held.probe.Job('a', 1), dear);
  const absl::Status refused =
      held.engine.Run(held.probe.Job('b', 1), dear).status();
  EXPECT_TRUE(absl::IsResourceExhausted(refused));
  EXPECT_EQ(batch::RefusalOf(refused)->reason,
            batch::Refusal::Reason::kQueueFull);
  EXPECT_EQ(Must(held.engine.Run(Immediately(1))), 1);
  EXPECT_THAT(held.Finish(), ElementsAre(true));
}

TEST(Engine, CountsTheWorkThatAJobSaysMayFollowIt) {
  HeldEngine held({.queue_bound = batch::Seconds(1)});
  const batch::Work little = {&kToy31, 1};
  held.Queue(held.probe.Job('a', 1), {.work = little});
  const absl::Status refused =
      held.engine
          .Run(held.probe.Job('b', 1),
               {.work = little, .later_work = 1e15 * little})
          .status();
  EXPECT_TRUE(absl::IsResourceExhausted(refused));
  held.Queue(held.probe.Job('c', 1), {.work = little});
  EXPECT_THAT(held.Finish(), ElementsAre(true, true));
}

TEST(Engine, ObservesThatABatchTookLongerThanItsEstimate) {
  HeldEngine held;
  held.Queue(held.probe.Job('a', 8));
  held.Finish();
  // The worker makes its observation before it takes the next batch.
  EXPECT_TRUE(Must(held.engine.Run(held.probe.Job('b', 1))));
  EXPECT_GT(held.engine.load().slowdown, 1);
}

TEST(Engine, ItsEndCancelsWhatIsLeft) {
  Probe probe;
  std::optional<Pending<bool>> job;
  {
    Engine engine({.backend = &Portable(), .batch_wait = batch::Seconds(600)});
    job.emplace(engine, probe.Job('a', 1));
  }
  EXPECT_TRUE(absl::IsCancelled(job->Wait().status()));
}

// Holds `token` for as long as its frame lives.
Task<int> SeveralSteps(const Probe& probe, const Probe& other,
                       std::shared_ptr<int> token, absl::StatusOr<int> last) {
  Probe::Round first = {'a', {2}};
  Probe::Round second = {'b', {0}};
  const bool both = co_await (probe.step().On(first) + other.step().On(second));
  const bool after_failure = co_await probe.Job('c', 3);
  const bool none = co_await probe.Job('d', 0);
  const int value = co_await Immediately(last);
  co_return !both && after_failure && none ? value + *token : -1;
}

TEST(Task, GoesThroughStepsAndEndsAtAnError) {
  Probe probe, other;
  Engine engine({.backend = &Portable()});
  const auto token = std::make_shared<int>(40);
  EXPECT_EQ(Must(engine.Run(SeveralSteps(probe, other, token, 2))), 42);
  EXPECT_EQ(
      engine.Run(SeveralSteps(probe, other, token, absl::NotFoundError("x")))
          .status(),
      absl::NotFoundError("x"));
  EXPECT_EQ(token.use_count(), 1);
}

Task<bool> SurelyInvertZero(const Probe& probe) {
  Probe::Round round = {'a', {0}};
  co_await probe.step().Surely(round);
  co_return true;
}

TEST(Task, AFailureOfSureRoundsIsAnError) {
  Probe probe;
  Engine engine({.backend = &Portable()});
  EXPECT_TRUE(absl::IsInternal(engine.Run(SurelyInvertZero(probe)).status()));
}

TEST(Engine, ReportsProgress) {
  HeldEngine held;
  std::vector<std::pair<size_t, size_t>> seen;
  held.Queue(held.probe.Job('a', 20),
             {.on_progress = [&](size_t done, size_t total) {
               seen.emplace_back(done, total);
             }});
  held.Finish();
  EXPECT_THAT(seen, ElementsAre(std::pair(8, 20), std::pair(16, 20),
                                std::pair(20, 20)));
}

// This test is mainly for ThreadSanitizer.
TEST(Engine, EveryJobEndsOnceAndRightlyUnderRandomUse) {
  for (const Batching mode : {Batching::kShared, Batching::kRequest}) {
    Probe probes[2];
    Engine engine({.backend = &Emulated(), .batching = mode, .workers = 4});
    const auto client = [&](uint64_t seed) {
      Random random(seed);
      for (int i = 0; i < 150; ++i) {
        const size_t rounds = 1 + random() % 40;
        const size_t zero = random() % 160;
        batch::JobOptions options = {.caller = std::to_string(random() % 3),
                                     .work = {&kToy31, 1.0 * rounds}};
        const int fate = random() % 4;
        if (fate == 0) {
          options.deadline =
              batch::Clock::now() + std::chrono::microseconds(random() % 500);
        }
        Pending job(engine, probes[random() % 2].Job('a', rounds, zero),
                    options);
        if (fate == 1) engine.Cancel(job.job());
        const absl::StatusOr<bool> result = job.Wait();
        if (result.ok()) {
          EXPECT_EQ(*result, zero >= rounds);
        } else {
          EXPECT_LE(fate, 1) << result.status();
          EXPECT_FALSE(absl::IsInternal(result.status()));
        }
      }
    };
    std::vector<std::jthread> clients;
    clients.reserve(6);
    for (uint64_t seed = 0; seed < 6; ++seed)
      clients.emplace_back(client, seed);
    clients.clear();
    EXPECT_EQ(engine.load().jobs, 0);
    EXPECT_EQ(engine.load().queued_work.count(), 0);
  }
}

}  // namespace
}  // namespace isosign::testing
