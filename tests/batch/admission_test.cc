#include "core/engine/admission.h"

#include <fstream>

#include "core/engine/machine.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"

namespace isosign::batch {
namespace {

constexpr Seconds kForever{1e9};

std::optional<Refusal> Ask(Admission& admission, const std::string& caller,
                           double work, Seconds time_left = kForever) {
  return RefusalOf(admission.Admit(caller, Seconds(work), time_left));
}

TEST(Admission, CountsWorkAndNotCalls) {
  Admission admission(Seconds(5), 2);
  for (int i = 0; i < 1024; ++i) ASSERT_FALSE(Ask(admission, "a", 1 / 128.0));
  const std::optional<Refusal> refusal = Ask(admission, "a", 4);
  ASSERT_TRUE(refusal);
  EXPECT_EQ(refusal->reason, Refusal::Reason::kQueueFull);
  EXPECT_EQ(refusal->retry_after, Seconds(1));
  admission.Complete("a", Seconds(2));
  EXPECT_FALSE(Ask(admission, "a", 4));
}

TEST(Admission, AnIdleEngineTakesAnyJob) {
  Admission admission(Seconds(1), 1);
  EXPECT_FALSE(Ask(admission, "a", 100, Seconds(1)));
  EXPECT_TRUE(Ask(admission, "b", 0.1));
  admission.Release("a", Seconds(100));
  EXPECT_FALSE(Ask(admission, "b", 100));
}

TEST(Admission, AFullQueueStillTakesANewcomersShare) {
  Admission admission(Seconds(10), 1);
  ASSERT_FALSE(Ask(admission, "greedy", 10));
  EXPECT_TRUE(Ask(admission, "greedy", 1));
  EXPECT_FALSE(Ask(admission, "modest", 5));
  EXPECT_TRUE(Ask(admission, "modest", 1));
}

TEST(Admission, RefusesADeadlineThatTheQueueWouldOutlast) {
  Admission admission(Seconds(100), 2);
  ASSERT_FALSE(Ask(admission, "a", 19));
  EXPECT_EQ(Ask(admission, "a", 1, Seconds(9))->reason,
            Refusal::Reason::kDeadline);
  // Another caller does not wait behind all that.
  EXPECT_FALSE(Ask(admission, "b", 1, Seconds(2)));
}

TEST(Machine, UsableCpusFollowsTheQuota) {
  const std::filesystem::path root =
      ::testing::TempDir() + "isosign-cgroup-" + std::to_string(getpid());
  std::filesystem::create_directories(root / "cpu");
  const int all = UsableCpus(root);
  std::ofstream(root / "cpu/cpu.cfs_period_us") << "100000\n";
  std::ofstream(root / "cpu/cpu.cfs_quota_us") << "50000\n";
  EXPECT_EQ(UsableCpus(root), 1);
  std::ofstream(root / "cpu/cpu.cfs_quota_us") << "-1\n";
  EXPECT_EQ(UsableCpus(root), all);
  std::ofstream(root / "cpu.max") << "max 100000\n";
  EXPECT_EQ(UsableCpus(root), all);
  std::ofstream(root / "cpu.max") << "100000 100000\n";
  EXPECT_EQ(UsableCpus(root), 1);
  std::ofstream(root / "cpu.max") << "150000 100000\n";
  EXPECT_EQ(UsableCpus(root), std::min(all, 2));
  std::filesystem::remove_all(root);
}

TEST(Machine, UsableCpusFollowsTheQuotaOfAServiceOrItsSlice) {
  const std::filesystem::path root =
      ::testing::TempDir() + "isosign-slice-" + std::to_string(getpid());
  const auto usable = [&](const char* membership) {
    std::ofstream(root / "member") << membership;
    return UsableCpusOfMember(root, root / "member");
  };
  for (const char* folder :
       {"a.slice/b.service", "c.slice/d.service", "cpu/e"}) {
    std::filesystem::create_directories(root / folder);
  }
  const int all = usable("0::/\n");
  if (all == 1) GTEST_SKIP() << "a quota shows only with two CPUs or more";
  std::ofstream(root / "a.slice/b.service/cpu.max") << "50000 100000\n";
  std::ofstream(root / "c.slice/cpu.max") << "100000 100000\n";
  std::ofstream(root / "c.slice/d.service/cpu.max") << "max 100000\n";
  std::ofstream(root / "cpu/e/cpu.cfs_quota_us") << "50000\n";
  std::ofstream(root / "cpu/e/cpu.cfs_period_us") << "100000\n";
  EXPECT_EQ(usable("0::/a.slice/b.service\n"), 1);
  EXPECT_EQ(usable("0::/a.slice\n"), all);
  EXPECT_EQ(usable("0::/c.slice/d.service\n"), 1);
  EXPECT_EQ(usable("3:cpuset:/e\n2:cpu,cpuacct:/\n"), all);
  EXPECT_EQ(usable("3:cpuset:/\n2:cpu,cpuacct:/e\n"), 1);
  std::filesystem::remove_all(root);
}

TEST(Machine, EstimatesAreInProportionToWork) {
  const Seconds one = EstimateTime({&kP434, 1}, testing::Portable());
  EXPECT_GT(one.count(), 0);
  EXPECT_EQ(EstimateTime({&kP434, 1024}, testing::Portable()), 1024 * one);
}

}  // namespace
}  // namespace isosign::batch
