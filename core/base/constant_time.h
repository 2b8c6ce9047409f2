// Word operations whose timing does not depend on their operands.

#ifndef ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
#define ISOSIGN_CORE_BASE_CONSTANT_TIME_H_

#include <cstdint>

namespace isosign {

// All ones for 1 and zero for 0. The empty asm hides that there are only two
// results, or the compiler may turn their use back into a branch.
[[gnu::always_inline]] inline uint64_t MaskOf(uint64_t bit) {
  uint64_t mask = 0 - bit;
  __asm__("" : "+r"(mask));
  return mask;
}

// 1 if `word` is zero, and 0 if not.
constexpr uint64_t IsZeroBit(uint64_t word) {
  return (~word & (word - 1)) >> 63;
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
