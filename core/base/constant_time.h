// Word operations whose timing does not depend on their operands.

#ifndef ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
#define ISOSIGN_CORE_BASE_CONSTANT_TIME_H_

#include <cstdint>

#include "asm/opaque.h"

namespace isosign {

// All ones for 1 and zero for 0.
[[gnu::always_inline]] inline uint64_t MaskOf(uint64_t bit) {
  return Opaque(0 - bit);
}

// 1 if `word` is zero, and 0 if not.
constexpr uint64_t IsZeroBit(uint64_t word) {
  return (~word & (word - 1)) >> 63;
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
