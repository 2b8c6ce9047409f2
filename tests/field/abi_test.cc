// Checks that each generated assembly routine preserves the callee-saved
// registers. A routine that did not would still compute the right answer, and
// would corrupt its caller only when the compiler kept a value there.

#include <array>
#include <cstdint>

#include "core/field/modulus.h"
#include "core/field/prime.h"
#include "core/field/theta_primes.h"
#include "gtest/gtest.h"

#if defined(__x86_64__)
#include "asm/mulx.h"
#define ISOSIGN_DECLARE_ROUTINES ISOSIGN_MULX_ROUTINES
#else
#include "asm/arm64.h"
#define ISOSIGN_DECLARE_ROUTINES ISOSIGN_ARM64_ROUTINES
#endif

namespace isosign {

#define ISOSIGN_PRIME(bits, a, b, c) ISOSIGN_DECLARE_ROUTINES(bits)
#include "core/field/primes.def"
#undef ISOSIGN_PRIME
#define ISOSIGN_THETA_PRIME(bits, cofactor, f) ISOSIGN_DECLARE_ROUTINES(bits)
#include "core/field/theta_primes.def"
#undef ISOSIGN_THETA_PRIME

namespace testing {

// abi_call.S defines and describes these two.
using Routine = void (*)();
extern "C" uint64_t ChangedRegisters(Routine routine,
                                     uint64_t* const* arguments);
extern "C" const Routine kClobberingRoutines[];

namespace {

// Calls `routine` on arrays that are long enough for any prime, and returns the
// mask of the registers that it changed. The routines have no branches, so one
// input is as good as another.
template <class Function>
uint64_t Call(Function* routine) {
  std::array<std::array<uint64_t, 64>, 4> words{};
  const std::array arguments = {words[0].data(), words[1].data(),
                                words[2].data(), words[3].data()};
  return ChangedRegisters(reinterpret_cast<Routine>(routine), arguments.data());
}

#if defined(__x86_64__)
constexpr int kCalleeSavedRegisters = 6;

bool CpuRunsTheRoutines() {
  return __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("adx");
}

template <const Prime& kP>
void CheckRoutines() {
  using Routines = MulxRoutines<kP.bits>;
  EXPECT_EQ(Call(Routines::kProduct), 0U) << kP.name;
  if constexpr (Modulus<kP, 64>::kLimbs > MulxWords::kFusedLimbs) {
    EXPECT_EQ(Call(Routines::kReduce), 0U) << kP.name;
  } else {
    EXPECT_EQ(Call(Routines::kMultiply), 0U) << kP.name;
    EXPECT_EQ(Call(Routines::kMultiplyAdd), 0U) << kP.name;
  }
}
#else
constexpr int kCalleeSavedRegisters = 19;

bool CpuRunsTheRoutines() { return true; }

template <const Prime& kP>
void CheckRoutines() {
  using Routines = Arm64Routines<kP.bits>;
  EXPECT_EQ(Call(Routines::kProduct), 0U) << kP.name;
  EXPECT_EQ(Call(Routines::kSquare), 0U) << kP.name;
  EXPECT_EQ(Call(Routines::kReduce), 0U) << kP.name;
}
#endif

TEST(Abi, EveryRoutineKeepsTheCalleeSavedRegisters) {
  if (!CpuRunsTheRoutines()) GTEST_SKIP() << "this CPU lacks BMI2 or ADX";
#define ISOSIGN_PRIME(bits, a, b, c) CheckRoutines<kP##bits>();
#include "core/field/primes.def"  // NOLINT(readability-duplicate-include)
#undef ISOSIGN_PRIME
#define ISOSIGN_THETA_PRIME(bits, cofactor, f) CheckRoutines<kP##f>();
#include "core/field/theta_primes.def"  // NOLINT(readability-duplicate-include)
#undef ISOSIGN_THETA_PRIME
}

TEST(Abi, ARoutineThatOverwritesAnyOneOfThemIsCaught) {
  for (int i = 0; i < kCalleeSavedRegisters; ++i) {
    EXPECT_EQ(Call(kClobberingRoutines[i]), uint64_t{1} << i);
  }
}

}  // namespace
}  // namespace testing
}  // namespace isosign
