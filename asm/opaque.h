// Provides an optimisation barrier, for code that must not branch on a secret.

#ifndef ISOSIGN_ASM_OPAQUE_H_
#define ISOSIGN_ASM_OPAQUE_H_

#include <cstdint>

namespace isosign {

// Returns `word`, hiding from the compiler where it came from. A compiler that
// knows a mask to be all ones or zero may turn its use into a branch.
[[gnu::always_inline]] inline uint64_t Opaque(uint64_t word) {
#ifdef ISOSIGN_MEMORY_SANITIZER  // MSan reports any secret operand of an asm.
  const volatile uint64_t hidden = word;
  return hidden;
#else
  __asm__("" : "+r"(word));
  return word;
#endif
}

}  // namespace isosign

#endif  // ISOSIGN_ASM_OPAQUE_H_
