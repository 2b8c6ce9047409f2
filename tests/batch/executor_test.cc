// Tests what both executors promise, and how the inline one forms its batches.

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/batch/inline_executor.h"
#include "core/engine/engine_executor.h"
#include "tests/batch/probe.h"

namespace isosign::batch {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using testing::Probe;

Task<bool> FailBeforeAnyRound() { co_return absl::NotFoundError("planted"); }

// Inverts zero, in a step that must not fail.
Task<bool> FailSurely(const Probe& probe) {
  Probe::Round round = {'s', {0}};
  co_await probe.step().Surely(round);
  co_return true;
}

// Goes on to a second step after a round has failed.
Task<bool> TryAgain(const Probe& probe) {
  const bool first = co_await probe.Job('r', 3, 1);
  const bool second = co_await probe.Job('r', 3);
  co_return !first && second;
}

Task<std::thread::id> ThreadAfterRounds(const Probe& probe) {
  co_await probe.Job('t', 4);
  co_return std::this_thread::get_id();
}

void ExpectSeparateResults(const Executor& executor) {
  const Probe probe;
  std::vector<Task<bool>> tasks;
  tasks.push_back(probe.Job('a', 100));
  tasks.push_back(FailBeforeAnyRound());
  tasks.push_back(probe.Job('b', 5, 2));
  tasks.push_back(FailSurely(probe));
  tasks.push_back(TryAgain(probe));
  tasks.push_back(probe.Job('c', 0));
  const auto results = executor.RunAll(std::move(tasks));
  ASSERT_EQ(results.size(), 6);
  EXPECT_TRUE(results[0].value());
  EXPECT_TRUE(absl::IsNotFound(results[1].status()));
  EXPECT_FALSE(results[2].value());
  EXPECT_TRUE(absl::IsInternal(results[3].status()));
  EXPECT_TRUE(results[4].value());
  EXPECT_TRUE(results[5].value());
}

TEST(InlineExecutor, EachTaskHasItsOwnResult) {
  ExpectSeparateResults(InlineExecutor(testing::Emulated()));
}

TEST(EngineExecutor, EachTaskHasItsOwnResult) {
  Engine engine({.backend = &testing::Emulated(), .workers = 2});
  ExpectSeparateResults(EngineExecutor(engine));
}

TEST(InlineExecutor, WorksOnTheCallingThread) {
  const Probe probe;
  EXPECT_EQ(
      InlineExecutor(testing::Emulated()).Run(ThreadAfterRounds(probe)).value(),
      std::this_thread::get_id());
}

TEST(InlineExecutor, TasksShareABatch) {
  Probe probe;
  std::vector<Task<bool>> tasks;
  for (const char letter : {'a', 'b', 'c'}) {
    tasks.push_back(probe.Job(letter, 2));
  }
  InlineExecutor(testing::Emulated()).RunAll(std::move(tasks));
  EXPECT_THAT(probe.batches(), ElementsAre("aabbcc"));
}

TEST(InlineExecutor, SkipsTheRestOfAFailedTask) {
  Probe probe;
  std::vector<Task<bool>> tasks;
  tasks.push_back(probe.Job('a', 200, 0));
  tasks.push_back(probe.Job('b', 2));
  InlineExecutor(testing::Emulated()).RunAll(std::move(tasks));
  EXPECT_THAT(probe.batches(), ElementsAre(std::string(64, 'a'), "bb"));
}

TEST(InlineExecutor, ReportsProgressAfterEachBatch) {
  const Probe probe;
  std::vector<std::pair<size_t, size_t>> reports;
  const auto record = [&](size_t done, size_t total) {
    reports.emplace_back(done, total);
  };
  EXPECT_TRUE(InlineExecutor(testing::Emulated())
                  .Run(probe.Job('a', 130), record)
                  .value());
  EXPECT_THAT(reports,
              ElementsAre(Pair(64, 130), Pair(128, 130), Pair(130, 130)));
}

}  // namespace
}  // namespace isosign::batch
