// Defines ISOSIGN_UNROLL, which unrolls a loop over limbs in release builds, so
// that the limbs stay in registers. In other builds, unrolling would only slow
// the compiler down.

#ifndef ISOSIGN_ASM_UNROLL_H_
#define ISOSIGN_ASM_UNROLL_H_

#if defined(NDEBUG) && !defined(ISOSIGN_NO_UNROLL)
#define ISOSIGN_UNROLL _Pragma("GCC unroll 64")
#else
#define ISOSIGN_UNROLL
#endif

#endif  // ISOSIGN_ASM_UNROLL_H_
