// Tests scalar work in the engine: its cost, its cancellation, and its effect
// on the lanes of the step that follows it.

#include "core/batch/scalar_step.h"

#include <atomic>
#include <deque>
#include <latch>
#include <optional>
#include <thread>
#include <vector>

#include "core/engine/machine.h"
#include "core/engine/round_queue.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/batch/probe.h"

namespace isosign::testing {
namespace {

using batch::Engine;
using ::testing::ElementsAre;

// This cost is so high that a batch holds one round. It is only an estimate.
constexpr batch::Work kLongSearch = {&kToy31, 0, 1e9};

Task<int> Immediately() { co_return 7; }

// A search that fails its first `failures` rounds.
class Search {
 public:
  explicit Search(int failures = 0)
      : step_(kLongSearch,
              [this, failures](int&) { return ++rounds_ > failures; }) {}

  // Searches until it succeeds.
  Task<bool> Job() const {
    int round = 0;
    for (bool found = false; !found;) found = co_await step_.On(round);
    co_return true;
  }

  int rounds() const { return rounds_; }

 private:
  std::atomic<int> rounds_ = 0;
  batch::ScalarStep<int> step_;
};

// An engine with one worker, which is held in a batch while the test queues
// jobs behind it.
class ScalarStepTest : public ::testing::Test {
 protected:
  void Start(batch::EngineOptions options = {}) {
    options.backend = &Emulated();
    options.workers = 1;
    engine_.emplace(std::move(options));
    holder_.Hold();
    jobs_.emplace_back(*engine_, holder_.Job('-', 1));
    holder_.AwaitBatches(1);
  }
  ~ScalarStepTest() override { holder_.Release(); }

  // Returns once the job's first round is queued.
  Pending<bool>& Queue(Task<bool> task, batch::JobOptions options = {}) {
    jobs_.emplace_back(*engine_, std::move(task), std::move(options));
    EXPECT_EQ(Must(engine_->Run(Immediately())), 7);
    return jobs_.back();
  }

  Probe holder_;
  Search search_;
  std::optional<Engine> engine_;
  std::deque<Pending<bool>> jobs_;
};

TEST(ScalarStep, ARoundThatMustStartAgainDoesNotFailItsJob) {
  const Search search(3);
  Engine engine({.backend = &Emulated()});
  EXPECT_TRUE(Must(engine.Run(search.Job())));
  EXPECT_EQ(search.rounds(), 4);
}

TEST_F(ScalarStepTest, ACancelledOrExpiredRoundNeverRuns) {
  Start();
  Pending<bool>& cancelled = Queue(search_.Job());
  const auto deadline = batch::Clock::now() + std::chrono::milliseconds(50);
  Pending<bool>& expired = Queue(search_.Job(), {.deadline = deadline});
  Pending<bool>& kept = Queue(search_.Job());
  engine_->Cancel(cancelled.job());
  EXPECT_TRUE(absl::IsCancelled(cancelled.Wait().status()));
  std::this_thread::sleep_until(deadline);
  holder_.Release();
  EXPECT_TRUE(absl::IsDeadlineExceeded(expired.Wait().status()));
  EXPECT_TRUE(Must(kept.Wait()));
  EXPECT_EQ(search_.rounds(), 1);
}

TEST_F(ScalarStepTest, AdmissionCountsItUntilItIsDone) {
  const batch::Seconds time = EstimateTime(kLongSearch, Emulated());
  ASSERT_GT(time.count(), 0);
  Start({.queue_bound = 2.5 * time});
  Pending<bool>& first = Queue(search_.Job(), {.work = kLongSearch});
  Pending<bool>& second = Queue(search_.Job(), {.work = kLongSearch});
  EXPECT_DOUBLE_EQ(engine_->load().queued_work.count(), 2 * time.count());
  EXPECT_THAT(engine_->Run(search_.Job(), {.work = kLongSearch}),
              FailsWith(absl::StatusCode::kResourceExhausted, "queue is full"));

  // A job with no rounds has its own threads, so that work is not in its way.
  EXPECT_EQ(Must(engine_->Run(Immediately(), {.work = {nullptr, 0, 1e9}})), 7);

  holder_.Release();
  EXPECT_TRUE(Must(first.Wait()) && Must(second.Wait()));
  EXPECT_EQ(engine_->load().queued_work.count(), 0);
}

TEST(ScalarWork, OfJobsWithNoRoundsIsAdmittedToo) {
  constexpr batch::Work kWork = {nullptr, 0, 1e9};
  Engine engine(
      {.workers = 1, .queue_bound = 1.5 * EstimateTime(kWork, Portable())});
  std::latch release(1);
  const auto blocked = [](std::latch& latch) -> Task<int> {
    latch.wait();
    co_return 1;
  };
  Pending<int> first(engine, blocked(release), {.work = kWork});
  EXPECT_THAT(engine.Run(Immediately(), {.work = kWork}),
              FailsWith(absl::StatusCode::kResourceExhausted, "queue is full"));
  release.count_down();
  EXPECT_EQ(Must(first.Wait()), 1);
}

// A step whose rounds are said to be so long that a group waits for minutes.
class SlowStep {
 public:
  Task<bool> Job(const Search* search) const {
    if (search != nullptr) co_await search->Job();
    int round = 0;
    co_return co_await step_.On(round);
  }

  mutable std::vector<size_t> sizes;

 private:
  batch::Step<int> step_{{&kToy31, 1e9}, [this](const auto& batch) {
                           sizes.push_back(batch.size());
                         }};
};

TEST_F(ScalarStepTest, ItsResultsWaitToFillTheLanesOfTheNextStep) {
  Start();
  const SlowStep slow;
  for (int i = 0; i < 11; ++i) Queue(slow.Job(&search_));
  holder_.Release();
  for (Pending<bool>& job : jobs_) EXPECT_TRUE(Must(job.Wait()));
  // The last three run as soon as no search is left that could join them.
  EXPECT_THAT(slow.sizes, ElementsAre(8, 3));
}

TEST_F(ScalarStepTest, AJobWithNoScalarWorkDoesNotWaitForIt) {
  Start();
  const SlowStep slow;
  Queue(slow.Job(nullptr));
  for (int i = 0; i < 8; ++i) Queue(slow.Job(&search_));
  holder_.Release();
  for (Pending<bool>& job : jobs_) EXPECT_TRUE(Must(job.Wait()));
  EXPECT_THAT(slow.sizes, ElementsAre(1, 8));
}

TEST(RoundQueue, HoldsAJobForAShareOfItsTimeAtMost) {
  using std::chrono::seconds;
  const batch::Clock::time_point now = batch::Clock::now();
  batch::RoundQueue queue;
  const auto add = [&](batch::JobOptions options) {
    auto job = std::make_shared<batch::Job>(nullptr, std::move(options));
    job->has_scalar_work = true;
    queue.Add(job, {nullptr}, now);
    return queue.HoldLimit(seconds(5));
  };
  EXPECT_EQ(add({}), now + seconds(5));
  EXPECT_EQ(add({.deadline = now + seconds(32)}), now + seconds(2));
}

}  // namespace
}  // namespace isosign::testing
