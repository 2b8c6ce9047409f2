// Implements multi-word arithmetic for words.h on x86-64 with BMI2 and ADX.
// Each function is documented at its portable counterpart, in portable.h or
// words.h. mulx.py generates the products and reductions.

#ifndef ISOSIGN_ASM_MULX_H_
#define ISOSIGN_ASM_MULX_H_

#include <cstdint>

namespace isosign {

using MulxProduct = void(uint64_t*, const uint64_t*, const uint64_t*);
using MulxReduce = void(uint64_t*, uint64_t*);
using MulxMultiplyAdd = void(uint64_t*, const uint64_t*, const uint64_t*,
                             const uint64_t*);

// Points to the generated routines for the prime of kBits bits.
// ISOSIGN_MULX_ROUTINES specialises it for each prime.
template <int kBits>
struct MulxRoutines;

#define ISOSIGN_MULX_ROUTINES(bits)                                        \
  extern "C" MulxProduct isosign_mulx_product_##bits;                      \
  extern "C" MulxReduce isosign_mulx_reduce_##bits;                        \
  extern "C" MulxProduct isosign_mulx_multiply_##bits;                     \
  extern "C" MulxMultiplyAdd isosign_mulx_multiply_add_##bits;             \
  template <>                                                              \
  struct MulxRoutines<bits> {                                              \
    static constexpr auto kProduct = isosign_mulx_product_##bits;          \
    static constexpr auto kReduce = isosign_mulx_reduce_##bits;            \
    static constexpr auto kMultiply = isosign_mulx_multiply_##bits;        \
    static constexpr auto kMultiplyAdd = isosign_mulx_multiply_add_##bits; \
  };

// Emits a carry chain over n words. For each word, at byte offset .Lword, it
// runs `body` and then stores the register t to `out`.
#define ISOSIGN_CHAIN(before, body, after)                             \
  uint64_t t;                                                          \
  __asm__ volatile(                                                    \
      before "\n.set .Lword, 0\n.rept %c[n]\n" body                    \
             "\nmov %[t], .Lword(%[out])\n"                            \
             ".set .Lword, .Lword + 8\n.endr\n" after                  \
      : [t] "=&r"(t)                                                   \
      : [out] "r"(out), [a] "r"(a), [b] "r"(b), [c] "r"(c), [n] "i"(n) \
      : "cc", "memory")

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes `out`.
struct MulxWords {
  template <int n>
  static void Add(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    const uint64_t* c = b;
    ISOSIGN_CHAIN("xor %k[t], %k[t]",
                  "mov .Lword(%[a]), %[t]; adc .Lword(%[b]), %[t]", "");
  }

  template <int n>
  static uint64_t Subtract(uint64_t* out, const uint64_t* a,
                           const uint64_t* b) {
    const uint64_t* c = b;
    ISOSIGN_CHAIN("xor %k[t], %k[t]",
                  "mov .Lword(%[a]), %[t]; sbb .Lword(%[b]), %[t]",
                  "sbb %[t], %[t]");
    return t;
  }

  // ADX has two carry flags but no subtraction: -c = ~c + 1.
  template <int n>
  static void AddSubtract(uint64_t* out, const uint64_t* a, const uint64_t* b,
                          const uint64_t* c) {
    ISOSIGN_CHAIN("xor %k[t], %k[t]; stc",
                  "mov .Lword(%[c]), %[t]; not %[t];"
                  "adcx .Lword(%[a]), %[t]; adox .Lword(%[b]), %[t]",
                  "");
  }

  // a - b - c = ~(~a + b + c).
  template <int n>
  static void SubtractBoth(uint64_t* out, const uint64_t* a, const uint64_t* b,
                           const uint64_t* c) {
    ISOSIGN_CHAIN("xor %k[t], %k[t]",
                  "mov .Lword(%[a]), %[t]; not %[t];"
                  "adcx .Lword(%[b]), %[t]; adox .Lword(%[c]), %[t]; not %[t]",
                  "");
  }

  template <class M>
  static void Product(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    MulxRoutines<M::kPrime.bits>::kProduct(out, a, b);
  }

  // The most words for which the running sum of a product fits in registers, so
  // that one routine can both multiply and reduce.
  static constexpr int kFusedLimbs = 12;

  template <class M>
    requires(M::kLimbs > kFusedLimbs)
  static void Reduce(uint64_t* out, uint64_t* t) {
    MulxRoutines<M::kPrime.bits>::kReduce(out, t);
  }

  template <class M>
    requires(M::kLimbs <= kFusedLimbs)
  static void Multiply(uint64_t* out, const uint64_t* a, const uint64_t* b) {
    MulxRoutines<M::kPrime.bits>::kMultiply(out, a, b);
  }

  template <class M>
    requires(M::kLimbs <= kFusedLimbs)
  static void MultiplyAdd(uint64_t* out, const uint64_t* a, const uint64_t* b,
                          const uint64_t* t) {
    MulxRoutines<M::kPrime.bits>::kMultiplyAdd(out, a, b, t);
  }
};
// NOLINTEND(readability-non-const-parameter)

#undef ISOSIGN_CHAIN

}  // namespace isosign

#endif  // ISOSIGN_ASM_MULX_H_
