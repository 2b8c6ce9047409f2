// Provides operations on 64-bit words whose timing does not depend on their
// operands.

#ifndef ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
#define ISOSIGN_CORE_BASE_CONSTANT_TIME_H_

#include <cstdint>

#include "asm/opaque.h"

namespace isosign {

// Returns a word of all ones if `bit` is 1, and zero if it is 0.
[[gnu::always_inline]] inline uint64_t MaskOf(uint64_t bit) {
  return Opaque(0 - bit);
}

// Returns 1 if `word` is zero, and 0 otherwise.
constexpr uint64_t IsZeroBit(uint64_t word) {
  return (~word & (word - 1)) >> 63;
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_CONSTANT_TIME_H_
