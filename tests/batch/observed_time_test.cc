#include "core/engine/observed_time.h"

#include <chrono>
#include <memory>
#include <vector>

#include "core/engine/admission.h"
#include "core/engine/round_queue.h"
#include "gmock/gmock.h"

namespace isosign::batch {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using ::testing::ElementsAre;

void Work(Slowdown& slowdown, int batches, double factor) {
  for (int i = 0; i < batches; ++i)
    slowdown.Observe(Seconds(0.025), Seconds(0.025 * factor));
}

TEST(Slowdown, FollowsTheMachineBothWays) {
  Slowdown slowdown(1);
  EXPECT_EQ(slowdown.factor(), 1);
  Work(slowdown, 40, 3);
  EXPECT_NEAR(slowdown.factor(), 3, 0.1);
  Work(slowdown, 100, 1);
  EXPECT_NEAR(slowdown.factor(), 1, 0.1);
}

TEST(Slowdown, SeesAQuotaThatStopsShortJobsNowAndThen) {
  Slowdown slowdown(1);
  for (int period = 0; period < 50; ++period) {
    for (int i = 0; i < 500; ++i)
      slowdown.Observe(Seconds(50e-6), Seconds(50e-6));
    slowdown.Observe(Seconds(50e-6), Seconds(0.075));
  }
  EXPECT_NEAR(slowdown.factor(), 4, 1);
}

TEST(Slowdown, IsNotMisledByAFreezeOrByWorkThatEndsEarly) {
  Slowdown frozen(1);
  frozen.Observe(Seconds(0.025), Seconds(3600));
  EXPECT_LT(frozen.factor(), 4);
  Slowdown hasty(1);
  Work(hasty, 1000, 0);
  EXPECT_GE(hasty.factor(), 0.5);
}

TEST(Admission, RefusesSoonerOnASlowMachine) {
  Admission admission(Seconds(100), 1);
  ASSERT_TRUE(admission.Admit("a", Seconds(3), Seconds(10)).ok());
  admission.SetSlowdown(2.5);
  EXPECT_EQ(admission.queued(), Seconds(7.5));
  const auto refusal = RefusalOf(admission.Admit("a", Seconds(1), Seconds(10)));
  ASSERT_TRUE(refusal);
  EXPECT_EQ(refusal->reason, Refusal::Reason::kDeadline);
  admission.SetSlowdown(2);
  EXPECT_TRUE(admission.Admit("a", Seconds(1), Seconds(10)).ok());
}

TEST(RunTime, RisesAtOnceFallsSlowlyAndIsForgotten) {
  const Clock::time_point now = Clock::now();
  RunTime run_time;
  EXPECT_EQ(run_time.Expected(now), Seconds(0));
  run_time.ObserveFinished(Seconds(1), now);
  run_time.ObserveFinished(Seconds(0.1), now);
  EXPECT_GT(run_time.Expected(now), Seconds(1));
  for (int i = 0; i < 100; ++i) run_time.ObserveFinished(Seconds(0.1), now);
  EXPECT_LT(run_time.Expected(now), Seconds(0.2));
  run_time.ObserveExpired(Seconds(0.5), now);
  EXPECT_GT(run_time.Expected(now), Seconds(0.6));
  EXPECT_EQ(run_time.Expected(now + seconds(10)), Seconds(0));
}

// Jobs of one round each, of a kind that has lately taken a second.
class LateJobsTest : public ::testing::Test {
 protected:
  LateJobsTest() { run_time_->ObserveFinished(Seconds(1), now_); }

  std::shared_ptr<Job> Add(uint64_t number, milliseconds time_left) {
    auto job = std::make_shared<Job>(nullptr,
                                     JobOptions{.deadline = now_ + time_left});
    job->number = number;
    job->run_time = run_time_;
    queue_.Add(job, {job.get()}, now_);
    return job;
  }

  // Returns the numbers of the jobs that run, in their order.
  std::vector<uint64_t> TakeAll() {
    std::vector<uint64_t> numbers;
    while (queue_.size() > 0) {
      for (const auto& job :
           queue_.Take(1, /*mix=*/true, now_, dropped_).owners) {
        numbers.push_back(job->number);
      }
    }
    return numbers;
  }

  const Clock::time_point now_ = Clock::now();
  const std::shared_ptr<RunTime> run_time_ = std::make_shared<RunTime>();
  RoundQueue queue_;
  std::vector<Dropped> dropped_;
};

TEST_F(LateJobsTest, AreRefusedBeforeTheyCostAnything) {
  const std::shared_ptr<Job> late = Add(1, milliseconds(900));
  Add(2, milliseconds(2000));
  EXPECT_THAT(TakeAll(), ElementsAre(2));
  ASSERT_EQ(dropped_.size(), 1U);
  EXPECT_EQ(RefusalOf(late->stop).value().reason, Refusal::Reason::kDeadline);
}

TEST_F(LateJobsTest, RunIfTheyHaveBegunOrNobodyWaits) {
  Add(1, milliseconds(900))->started = now_;
  Add(2, milliseconds(900));
  EXPECT_THAT(TakeAll(), ElementsAre(1, 2));
}

TEST_F(LateJobsTest, AnOlderJobGoesFirstAtItsNextStep) {
  for (const int number : {3, 4, 1, 2}) Add(number, milliseconds(5000));
  EXPECT_THAT(TakeAll(), ElementsAre(1, 2, 3, 4));
}

}  // namespace
}  // namespace isosign::batch
