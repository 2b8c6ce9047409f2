#include "server/keystore/sealing/destruction_clock.h"

#include "gtest/gtest.h"

namespace isosign::server {
namespace {

constexpr absl::Duration kDay = absl::Hours(24);
constexpr absl::Duration kDelay = absl::Hours(30 * 24);
constexpr absl::Time kStart = absl::FromUnixSeconds(1'800'000'000);

class DestructionClockTest : public ::testing::Test {
 protected:
  // The horizon after `elapsed`, when the time of day is off by `error`.
  absl::Time At(absl::Duration elapsed, absl::Duration error = {}) {
    return clock_.Horizon({kStart + elapsed + error, elapsed});
  }

  int jumps_ = 0;
  DestructionClock clock_{
      kDelay, [this](Warning, const std::string&) { ++jumps_; }, {kStart, {}}};
};

TEST_F(DestructionClockTest, NothingIsDueUntilTheClockHasHadTimeToBeSet) {
  EXPECT_EQ(At(absl::Minutes(4)), absl::InfinitePast());
  EXPECT_EQ(At(absl::Minutes(5)), kStart + absl::Minutes(5));
  EXPECT_EQ(jumps_, 0);
}

TEST_F(DestructionClockTest, AJumpForwardIsBelievedOnlyAfterAWholeDelay) {
  EXPECT_EQ(At(kDay, 400 * kDay), kStart + kDay);
  EXPECT_EQ(At(30 * kDay, 400 * kDay), kStart + 30 * kDay);
  EXPECT_EQ(At(31 * kDay, 400 * kDay), kStart + 431 * kDay);
  EXPECT_EQ(jumps_, 1);
}

TEST_F(DestructionClockTest, AJumpThatIsUndoneLeavesNoTrace) {
  At(kDay, 31 * kDay);
  EXPECT_EQ(At(2 * kDay), kStart + 2 * kDay);
  EXPECT_EQ(jumps_, 2);
}

TEST_F(DestructionClockTest, WhatIsScheduledWhileTheClockIsBehindGetsItsDelay) {
  const absl::Time scheduled_for = At(kDay, -100 * kDay) + kDelay;
  EXPECT_LT(At(2 * kDay), scheduled_for);
  EXPECT_LT(At(30 * kDay), scheduled_for);
  EXPECT_GE(At(31 * kDay), scheduled_for);
}

TEST_F(DestructionClockTest, DriftIsNoJump) {
  for (int hour = 1; hour < 100; ++hour) {
    EXPECT_EQ(At(absl::Hours(hour), absl::Seconds(hour)),
              kStart + absl::Hours(hour) + absl::Seconds(hour));
  }
  EXPECT_EQ(jumps_, 0);
}

}  // namespace
}  // namespace isosign::server
