// Montgomery arithmetic on one element, in 64-bit words. `W` supplies the carry
// chains, the product and the reduction (portable.h or mulx.h), and `M` is the
// modulus. See core/field/lazy.h for what each function promises.

#ifndef ISOSIGN_ASM_WORDS_H_
#define ISOSIGN_ASM_WORDS_H_

#include <cstdint>

#include "asm/unroll.h"

namespace isosign {

template <class W, class M>
class WordArithmetic {
  static constexpr int n = M::kLimbs;
  static_assert(M::kRadix == 64);

 public:
  using Modulus = M;
  static constexpr int kLanes = 1;

  struct Fp {
    uint64_t limb[n];
  };

  static void Broadcast(Fp& out, const uint64_t* limbs) {
    for (int i = 0; i < n; ++i) out.limb[i] = limbs[i];
  }

  static void Swap(Fp& a, Fp& b, unsigned lanes) {
    const uint64_t mask = Opaque(0 - uint64_t{lanes & 1});
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      const uint64_t difference = (a.limb[i] ^ b.limb[i]) & mask;
      a.limb[i] ^= difference;
      b.limb[i] ^= difference;
    }
  }

  template <int kCount>
  [[gnu::noinline]] static void Add(Fp* out, const Fp* a, const Fp* b) {
    ISOSIGN_UNROLL
    for (int c = 0; c < kCount; ++c) {
      W::template Add<n>(out[c].limb, a[c].limb, b[c].limb);
    }
  }

  template <int kCount>
  [[gnu::noinline]] static void Subtract(Fp* out, const Fp* a, const Fp* b,
                                         const uint64_t* multiple) {
    ISOSIGN_UNROLL
    for (int c = 0; c < kCount; ++c) {
      W::template AddSubtract<n>(out[c].limb, a[c].limb, multiple, b[c].limb);
    }
  }

  [[gnu::noinline]] static void SubtractIfAtLeast(Fp& out, const Fp& a,
                                                  const uint64_t* multiple) {
    Fp difference;
    const uint64_t negative =
        Opaque(W::template Subtract<n>(difference.limb, a.limb, multiple));
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      // Opaque also keeps these out of vector registers, whose wide loads
      // would stall on the words just stored.
      const uint64_t word = Opaque(difference.limb[i]);
      out.limb[i] = word ^ ((word ^ a.limb[i]) & negative);
    }
  }

  [[gnu::noinline]] static void Multiply(Fp& out, const Fp& a, const Fp& b) {
    uint64_t product[2 * n];
    W::template Product<M>(product, a.limb, b.limb);
    W::template Reduce<M>(out.limb, product);
  }

  // Karatsuba: three products and two reductions.
  [[gnu::noinline]] static void ComplexMultiply(Fp* out, const Fp* a,
                                                const Fp* b) {
    uint64_t a_sum[n], b_sum[n];
    uint64_t real[2 * n], imaginary[2 * n], mixed[2 * n];
    W::template Add<n>(a_sum, a[0].limb, a[1].limb);
    W::template Product<M>(real, a[0].limb, b[0].limb);
    W::template Add<n>(b_sum, b[0].limb, b[1].limb);
    W::template Product<M>(imaginary, a[1].limb, b[1].limb);
    W::template Product<M>(mixed, a_sum, b_sum);
    W::template SubtractBoth<2 * n>(mixed, mixed, real, imaginary);
    W::template AddSubtract<2 * n>(real, real, M::kOffset.limb, imaginary);
    W::template Reduce<M>(out[1].limb, mixed);
    W::template Reduce<M>(out[0].limb, real);
  }

  // (x + yi)² = (x + y)(x - y) + 2xyi.
  [[gnu::noinline]] static void ComplexSquare(Fp* out, const Fp* a,
                                              const uint64_t* multiple) {
    uint64_t twice[n], sum[n], difference[n];
    uint64_t real[2 * n], imaginary[2 * n];
    W::template Add<n>(twice, a[0].limb, a[0].limb);
    W::template Add<n>(sum, a[0].limb, a[1].limb);
    W::template AddSubtract<n>(difference, a[0].limb, multiple, a[1].limb);
    W::template Product<M>(imaginary, twice, a[1].limb);
    W::template Product<M>(real, sum, difference);
    W::template Reduce<M>(out[1].limb, imaginary);
    W::template Reduce<M>(out[0].limb, real);
  }

 private:
  // Hides a mask's origin, or the compiler may turn its use into a branch.
  static uint64_t Opaque(uint64_t word) {
    __asm__("" : "+r"(word));
    return word;
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_WORDS_H_
