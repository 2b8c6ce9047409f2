// Implements multi-word arithmetic for words.h on AArch64. Each function except
// Square is documented at its counterpart in portable.h. arm64.py generates the
// products, squares and reductions.

#ifndef ISOSIGN_ASM_ARM64_H_
#define ISOSIGN_ASM_ARM64_H_

#include <cstdint>

namespace isosign {

// Points to the generated routines for the prime of kBits bits.
// ISOSIGN_ARM64_ROUTINES specialises it for each prime.
template <int kBits>
struct Arm64Routines;

#define ISOSIGN_ARM64_ROUTINES(bits)                                       \
  extern "C" void isosign_arm64_product_##bits(uint64_t*, const uint64_t*, \
                                               const uint64_t*);           \
  extern "C" void isosign_arm64_square_##bits(uint64_t*, const uint64_t*); \
  extern "C" void isosign_arm64_reduce_##bits(uint64_t*, uint64_t*);       \
  template <>                                                              \
  struct Arm64Routines<bits> {                                             \
    static constexpr auto kProduct = isosign_arm64_product_##bits;         \
    static constexpr auto kSquare = isosign_arm64_square_##bits;           \
    static constexpr auto kReduce = isosign_arm64_reduce_##bits;           \
  };

// Computes out = a `op` b, two words at a time, after `before` has set the
// carry.
#define ISOSIGN_CHAIN(before, op, after)                                  \
  uint64_t a0, a1, b0, b1;                                                \
  __asm__ volatile(                                                       \
      before                                                              \
      "\n.set .Lword, 0\n.rept %c[n] / 2\n"                               \
      "ldp %[a0], %[a1], [%[a], .Lword]\n"                                \
      "ldp %[b0], %[b1], [%[b], .Lword]\n" op " %[a0], %[a0], %[b0]\n" op \
      " %[a1], %[a1], %[b1]\n"                                            \
      "stp %[a0], %[a1], [%[out], .Lword]\n"                              \
      ".set .Lword, .Lword + 16\n.endr\n.if %c[n] & 1\n"                  \
      "ldr %[a0], [%[a], .Lword]\nldr %[b0], [%[b], .Lword]\n" op         \
      " %[a0], %[a0], %[b0]\nstr %[a0], [%[out], .Lword]\n.endif\n" after \
      : [a0] "=&r"(a0), [a1] "=&r"(a1), [b0] "=&r"(b0), [b1] "=&r"(b1)    \
      : [out] "r"(out), [a] "r"(a), [b] "r"(b), [n] "i"(n)                \
      : "cc", "memory")

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes `out`.
struct Arm64Words {
  template <int n>
  static void Add(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    ISOSIGN_CHAIN("cmn xzr, xzr", "adcs", "");
  }

  template <int n>
  static uint64_t Subtract(uint64_t* out, const uint64_t* a,
                           const uint64_t* b) {
    ISOSIGN_CHAIN("cmp xzr, xzr", "sbcs", "ngc %[a0], xzr");
    return a0;
  }

  // There is only one carry flag, so AddSubtract and SubtractBoth each take two
  // passes.
  template <int n>
  static void AddSubtract(uint64_t* out, const uint64_t* a, const uint64_t* b,
                          const uint64_t* c) {
    uint64_t sum[n];
    Add<n>(sum, a, b);
    Subtract<n>(out, sum, c);
  }

  template <int n>
  static void SubtractBoth(uint64_t* out, const uint64_t* a, const uint64_t* b,
                           const uint64_t* c) {
    uint64_t sum[n];
    Add<n>(sum, b, c);
    Subtract<n>(out, a, sum);
  }

  template <class M>
  static void Product(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    Arm64Routines<M::kPrime.bits>::kProduct(out, a, b);
  }

  // Computes the 2n words of a².
  template <class M>
  static void Square(uint64_t* out, const uint64_t* a) {
    Arm64Routines<M::kPrime.bits>::kSquare(out, a);
  }

  template <class M>
  static void Reduce(uint64_t* out, uint64_t* t) {
    Arm64Routines<M::kPrime.bits>::kReduce(out, t);
  }
};
// NOLINTEND(readability-non-const-parameter)

#undef ISOSIGN_CHAIN

}  // namespace isosign

#endif  // ISOSIGN_ASM_ARM64_H_
