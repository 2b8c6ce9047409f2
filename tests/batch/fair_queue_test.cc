#include "core/engine/fair_queue.h"

#include <string>

#include "gtest/gtest.h"

namespace isosign::batch {
namespace {

TEST(FairQueue, CallersTakeTurnsAndKeepTheirOrder) {
  FairQueue<char> queue;
  for (const char item : std::string("abcd")) queue.Push("greedy", item);
  for (const char item : std::string("12")) queue.Push("modest", item);
  std::string order;
  while (!queue.empty()) order += queue.Pop();
  EXPECT_EQ(order, "a1b2cd");
}

TEST(FairQueue, GreedyCallersLeaveRoomForANewcomer) {
  constexpr size_t kLimit = 4096;
  for (const size_t callers : {1, 2, 10}) {
    FairQueue<int> queue;
    for (size_t turn = 0; turn < 2 * kLimit; ++turn) {
      const std::string caller = std::to_string(turn % callers);
      if (queue.HasRoomFor(caller, kLimit)) queue.Push(caller, 0);
    }
    EXPECT_NEAR(queue.size(), kLimit * 7.0 * callers / (7 * callers + 1), 2);
    EXPECT_FALSE(queue.HasRoomFor("0", kLimit));
    EXPECT_TRUE(queue.HasRoomFor("newcomer", kLimit));
  }
}

}  // namespace
}  // namespace isosign::batch
