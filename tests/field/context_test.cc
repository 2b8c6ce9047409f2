// Tests that a context owns its tables, takes its costs from a test, and tests
// itself.

#include <gmock/gmock.h>

#include "core/backends/backends.h"
#include "core/backends/make_context.h"
#include "core/curve/start.h"
#include "core/engine/machine.h"
#include "core/field/field_context.h"
#include "core/isogeny/plan.h"
#include "tests/support/backends.h"

namespace isosign {
namespace {

using testing::Emulated;
using testing::kToy25;

constexpr KernelCosts kCosts = {
    .product = 2,
    .word_product = 0.5,
    .projective = {.multiply = 12, .codomain = 4, .evaluate = 8},
    .affine = {.multiply = 10, .codomain = 4, .evaluate = 7},
    .normalization = {.per_batch = 100, .per_group = 0},
};

TEST(FieldContext, EachHasItsOwnTables) {
  const FieldContext one(Emulated());
  const FieldContext other(Emulated());
  const StoredBasis& basis =
      StoredStartBasis(Field(kToy25, one.backend(), 8), 2);
  const StoredBasis& others =
      StoredStartBasis(Field(kToy25, other.backend(), 8), 2);
  EXPECT_NE(&basis, &others);
  EXPECT_TRUE(IsEqual(basis.p, others.p));
  // The backend without lanes belongs to the same context.
  EXPECT_EQ(&basis,
            &StoredStartBasis(Field(kToy25, *one.backend().scalar, 1), 2));
}

TEST(FieldContext, TheReleasedBackendsUseTheDefault) {
  for (const Backend* backend : AvailableBackends()) {
    EXPECT_EQ(&Field(kP434, *backend, 1).context(), &FieldContext::Default());
  }
}

TEST(FieldContext, GivenCostsSetTheEstimates) {
  const FieldContext context(Emulated(), kCosts);
  EXPECT_EQ(batch::EstimateTime({&kToy25, 10, 6}, context.backend()).count(),
            10 * 2 + 6 * 0.5);
}

TEST(FieldContext, AffineStepsWinOnceTheInversionIsSharedWidely) {
  const FieldContext context(Emulated(), kCosts);
  const auto is_affine = [&](size_t groups) {
    const Field field(kToy25, context.backend(), 8 * groups);
    return PlanWalk(field, 2, 0, StepForm::kCheaper).affine;
  };
  EXPECT_FALSE(is_affine(2));
  EXPECT_TRUE(is_affine(100));
}

TEST(FieldContext, AFaultyBackendIsRefused) {
  static const Kernels kFaulty = [] {
    Kernels kernels = *PortableKernels(kP434);
    kernels.fp2_square = kernels.fp_square;
    return kernels;
  }();
  static constexpr Backend kBackend = {
      "faulty", 1, [](const Prime&) { return &kFaulty; }, &kBackend};
  const Prime* const primes[] = {&kP434};
  EXPECT_TRUE(absl::IsInternal(MakeTestedContext(kBackend, primes).status()));
  EXPECT_TRUE(MakeTestedContext(*AvailableBackends().back(), primes).ok());
}

}  // namespace
}  // namespace isosign
