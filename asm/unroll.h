// Limb loops are unrolled in release builds, so that limbs stay in registers.
// Elsewhere that would only slow the compiler down.

#ifndef ISOSIGN_ASM_UNROLL_H_
#define ISOSIGN_ASM_UNROLL_H_

#if defined(NDEBUG) && !defined(ISOSIGN_NO_UNROLL)
#define ISOSIGN_UNROLL _Pragma("GCC unroll 64")
#else
#define ISOSIGN_UNROLL
#endif

#endif  // ISOSIGN_ASM_UNROLL_H_
