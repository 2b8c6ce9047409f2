// The coroutines, the budget and the cache, with every operation ended by the
// test.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <string>
#include <vector>

#include "server/async/budget.h"
#include "server/async/combine.h"
#include "server/async/refusal.h"
#include "server/keystore/caching/cache.h"

namespace isosign::server {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;
using Value = Cache<std::string>::Value;

Value Text(const char* text) { return std::make_shared<std::string>(text); }

template <class T>
constexpr bool kIsAwaitable =
    requires(Async<Done>::promise_type& promise, T value) {
      promise.await_transform(std::move(value));
    };
static_assert(kIsAwaitable<Async<int>>);
static_assert(!kIsAwaitable<absl::Status>);
static_assert(!kIsAwaitable<absl::StatusOr<int>>);

Async<int> Sum(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += co_await Ready<int>(1);
  co_return sum;
}

TEST(AsyncTest, OperationsThatEndAtOnceDoNotGrowTheStack) {
  absl::StatusOr<int> sum;
  Sum(200000).Start(
      [&](absl::StatusOr<int> result) { sum = std::move(result); });
  EXPECT_EQ(sum.value(), 200000);
}

Async<Done> Hold(Value held, Async<Done> operation) {
  const Value local = std::move(held);
  co_await std::move(operation);
  ADD_FAILURE() << "went on after an error, holding " << *local;
  co_return Done();
}

TEST(AsyncTest, AnErrorDestroysTheLocalsBeforeItIsReported) {
  const Value secret = Text("secret");
  Callback<Done> operation;
  absl::Status status;
  Hold(secret,
       Async<Done>([&](Callback<Done> done) { operation = std::move(done); }))
      .Start([&](const absl::StatusOr<Done>& result) {
        status = result.status();
        EXPECT_EQ(secret.use_count(), 1);
      });
  EXPECT_EQ(secret.use_count(), 2);
  operation(absl::CancelledError());
  EXPECT_EQ(status, absl::CancelledError());
}

TEST(AsyncTest, ACoroutineThatNeverStartsIsFreed) {
  const Value secret = Text("secret");
  static_cast<void>(Hold(secret, Ready<Done>(Done())));
  EXPECT_EQ(secret.use_count(), 1);
}

TEST(AsyncTest, AllWaitsForEveryOperationAndKeepsTheFirstError) {
  std::vector<Callback<Done>> ends;
  std::vector<Async<Done>> operations;
  operations.reserve(3);
  for (int i = 0; i < 3; ++i) {
    operations.emplace_back(
        [&](Callback<Done> end) { ends.push_back(std::move(end)); });
  }
  absl::Status status;
  Catch(All(std::move(operations)))
      .Start([&](const absl::StatusOr<Caught<>>& caught) {
        status = caught.value().status;
      });
  ends[2](absl::AbortedError("first"));
  ends[0](absl::AbortedError("second"));
  EXPECT_TRUE(status.ok());
  ends[1](Done());
  EXPECT_EQ(status, absl::AbortedError("first"));
}

TEST(BudgetTest, AGreedyCallerLeavesRoomAndThenYieldsHalf) {
  Budget budget(800, absl::ResourceExhaustedError("full"));
  std::deque<Budget::Share> greedy;
  std::deque<Budget::Share> late;
  const auto fill = [&](const char* caller, std::deque<Budget::Share>& held) {
    for (auto share = budget.Take(caller, 1); share.ok();
         share = budget.Take(caller, 1)) {
      held.push_back(*std::move(share));
    }
  };
  fill("greedy", greedy);
  EXPECT_EQ(greedy.size(), 701);
  // Both ask for all they can get, while their oldest shares end.
  for (int i = 0; i < 1000; ++i) {
    fill("greedy", greedy);
    fill("late", late);
    greedy.pop_front();
    late.pop_front();
  }
  EXPECT_NEAR(greedy.size(), late.size(), 10);
  greedy.clear();
  late.clear();
  EXPECT_EQ(budget.lent(), 0);
  EXPECT_FALSE(budget.Take("late", 801).ok());
}

class CacheTest : public testing::Test {
 protected:
  void Get(const char* key) {
    Async<Value> load(
        [this](Callback<Value> done) { loads_.push_back(std::move(done)); });
    cache_.Get(key, std::move(load)).Start([this](absl::StatusOr<Value> value) {
      answers_.push_back(value.ok() ? **value
                                    : std::string(value.status().message()));
    });
  }
  bool IsCached(const char* key) {
    const size_t before = loads_.size();
    Get(key);
    return loads_.size() == before;
  }
  void Put(const char* key, const char* text) {
    ASSERT_FALSE(IsCached(key));
    loads_.back()(Text(text));
  }

  Cache<std::string> cache_{
      4, [](const std::string& text) { return text.size(); }};
  std::deque<Callback<Value>> loads_;
  std::vector<std::string> answers_;
};

TEST_F(CacheTest, CallersShareOneLoadAndItsErrorIsNotKept) {
  Get("k");
  Get("k");
  ASSERT_EQ(loads_.size(), 1);
  loads_[0](absl::DataLossError("none"));
  Get("k");
  Get("k");
  ASSERT_EQ(loads_.size(), 2);
  loads_[1](Text("v"));
  EXPECT_TRUE(IsCached("k"));
  EXPECT_THAT(answers_, ElementsAre("none", "none", "v", "v", "v"));
}

TEST_F(CacheTest, NothingFoundIsToldOnlyToThoseWhoCameBeforeTheLoad) {
  for (int i = 0; i < 3; ++i) Get("k");
  loads_[0](absl::NotFoundError("early"));
  Get("k");
  loads_[1](absl::NotFoundError("later"));
  loads_[2](Text("made"));
  EXPECT_THAT(answers_,
              UnorderedElementsAre("early", "later", "later", "made"));
}

TEST_F(CacheTest, ClearForgetsValuesAndLoads) {
  Put("a", "1");
  Get("b");
  cache_.Clear();
  loads_[1](Text("2"));
  EXPECT_FALSE(IsCached("a"));
  EXPECT_FALSE(IsCached("b"));
}

TEST_F(CacheTest, ACancelledLoadFailsOnlyItsOwnCaller) {
  for (int i = 0; i < 3; ++i) Get("k");
  loads_[0](absl::CancelledError("gone"));
  ASSERT_EQ(loads_.size(), 2);
  loads_[1](Text("v"));
  EXPECT_THAT(answers_, ElementsAre("gone", "v", "v"));
}

TEST_F(CacheTest, ALoadFromBeforeForgetIsNeitherJoinedNorKept) {
  Get("k");
  cache_.Forget("k");
  Put("k", "new");
  loads_[0](Text("old"));
  EXPECT_TRUE(IsCached("k"));
  EXPECT_THAT(answers_, ElementsAre("new", "old", "new"));
}

TEST_F(CacheTest, WeightPushesOutWhatWasUsedLeastLately) {
  Put("a", "11");
  Put("b", "22");
  EXPECT_TRUE(IsCached("a"));
  Put("c", "3");
  EXPECT_TRUE(IsCached("a"));
  Put("b", "heavier than all");
  EXPECT_TRUE(IsCached("b"));
  EXPECT_FALSE(IsCached("a"));
}

}  // namespace
}  // namespace isosign::server
