// Version 0.1 installed table.h, so a program may give Table an arithmetic of
// its own. Table must never ask more of it than it did then.

#include "asm/portable.h"
#include "asm/words.h"
#include "core/backends/self_test.h"
#include "core/backends/table.h"
#include "core/field/backend.h"
#include "core/field/modulus.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"

namespace isosign::testing {
namespace {

using Words = WordArithmetic<PortableWords, Modulus<kP434, 64>>;

// Shows only the members that an arithmetic had in version 0.1.
struct OwnArithmetic : private Words {
  using Words::Add;
  using Words::Broadcast;
  using Words::ComplexMultiply;
  using Words::ComplexSquare;
  using Words::Fp;
  using Words::kLanes;
  using Words::Modulus;
  using Words::Multiply;
  using Words::Square;
  using Words::Subtract;
  using Words::SubtractIfAtLeast;
  using Words::Swap;
};

TEST(Table, TakesAnArithmeticThatWasWrittenForTheFirstRelease) {
  const Backend backend = {
      "own", 1,
      [](const Prime&) { return &kernel::Table<OwnArithmetic>::kKernels; },
      &Portable()};
  EXPECT_EQ(SelfTest(backend, kP434), absl::OkStatus());
}

}  // namespace
}  // namespace isosign::testing
