#include "core/field/backend.h"

#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"

namespace isosign::testing {
namespace {

using ::testing::HasSubstr;

TEST(Backend, AutoIsTheLastAvailable) {
  EXPECT_EQ(*FindBackend("auto"), AvailableBackends().back());
  EXPECT_STREQ(AvailableBackends().front()->name, "portable");
}

TEST(Backend, EachNameIsFoundOrSaysWhatTheCpuLacks) {
  std::set<std::string> available;
  for (const Backend* backend : AvailableBackends()) {
    available.insert(backend->name);
  }
  for (const std::string name : {"portable", "mulx", "ifma", "arm64"}) {
    const absl::StatusOr<const Backend*> backend = FindBackend(name);
    ASSERT_EQ(backend.ok(), available.contains(name)) << name;
    if (backend.ok()) {
      EXPECT_EQ((*backend)->name, name);
    } else {
      EXPECT_THAT(backend.status().ToString(),
                  HasSubstr("the " + name + " backend needs an "));
    }
  }
  EXPECT_THAT(FindBackend("avx2").status().ToString(),
              HasSubstr("unknown backend \"avx2\""));
}

TEST(Backend, EachHasKernelsOfItsOwnForEveryPrime) {
  std::set<const Kernels*> tables;
  for (const Backend* backend : AvailableBackends()) {
    EXPECT_EQ(backend->scalar->lanes, 1);
    for (const Prime* prime : RealPrimes()) {
      ASSERT_NE(backend->kernels(*prime), nullptr);
      EXPECT_TRUE(tables.insert(backend->kernels(*prime)).second);
    }
  }
}

}  // namespace
}  // namespace isosign::testing
