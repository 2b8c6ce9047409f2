// Implements Montgomery arithmetic on one field element at a time, in 64-bit
// words. LimbArithmetic in core/field/lazy.h says what each function promises.

#ifndef ISOSIGN_ASM_WORDS_H_
#define ISOSIGN_ASM_WORDS_H_

#include <cstdint>

#include "asm/opaque.h"
#include "asm/unroll.h"

namespace isosign {

// The arithmetic of a backend without vector lanes. `M` is the modulus. `W`
// supplies the additions, the subtractions, Product and Reduce (see portable.h,
// mulx.h or arm64.h). `W` may also supply Square, and may supply Multiply and
// MultiplyAdd instead of Reduce.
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
      // Opaque also keeps these words out of vector registers, whose wide loads
      // would stall on the words just stored.
      const uint64_t word = Opaque(difference.limb[i]);
      out.limb[i] = word ^ ((word ^ a.limb[i]) & negative);
    }
  }

  static void Multiply(Fp& out, const Fp& a, const Fp& b) {
    if constexpr (kFused) {
      W::template Multiply<M>(out.limb, a.limb, b.limb);
    } else {
      uint64_t product[2 * n];
      W::template Product<M>(product, a.limb, b.limb);
      W::template Reduce<M>(out.limb, product);
    }
  }

  static void Square(Fp& out, const Fp& a) {
    if constexpr (requires { W::template Square<M>(out.limb, a.limb); }) {
      uint64_t square[2 * n];
      W::template Square<M>(square, a.limb);
      W::template Reduce<M>(out.limb, square);
    } else {
      Multiply(out, a, a);
    }
  }

  // Multiplies in Fp². With s = (x + y)u,
  // (x + yi)(u + vi) = s - y(u + v) + (s + x(v - u))i. That takes three
  // products and two reductions, as with Karatsuba, but nothing of double
  // length is subtracted.
  [[gnu::noinline]] static void ComplexMultiply(Fp* out, const Fp* a,
                                                const Fp* b,
                                                const uint64_t* multiple,
                                                const uint64_t* twice) {
    Fp sums[2];
    SumsOfFactor(sums, b, multiple, twice);
    MultiplyWithSums(out, a, b[0], sums);
  }

  // A multiplier is u, -(u + v) and v - u.
  static void MakeMultiplier(Fp* out, const Fp* b, const uint64_t* multiple,
                             const uint64_t* twice) {
    SumsOfFactor(out + 1, b, multiple, twice);
    out[0] = b[0];
  }

  [[gnu::noinline]] static void ApplyMultiplier(Fp* out, const Fp* a,
                                                const Fp* multiplier) {
    MultiplyWithSums(out, a, multiplier[0], multiplier + 1);
  }

  // Squares in Fp²: (x + yi)² = (x + y)(x - y) + 2xyi.
  [[gnu::noinline]] static void ComplexSquare(Fp* out, const Fp* a,
                                              const uint64_t* multiple) {
    Fp twice, sum, difference;
    W::template Add<n>(twice.limb, a[0].limb, a[0].limb);
    W::template Add<n>(sum.limb, a[0].limb, a[1].limb);
    W::template AddSubtract<n>(difference.limb, a[0].limb, multiple, a[1].limb);
    Multiply(out[1], twice, a[1]);
    Multiply(out[0], sum, difference);
  }

 private:
  // Whether `W` multiplies and reduces in one routine.
  static constexpr bool kFused =
      requires(uint64_t* x) { W::template Multiply<M>(x, x, x); };

  // Computes -(u + v) and v - u, for b = u + vi.
  [[gnu::always_inline]] static void SumsOfFactor(Fp* out, const Fp* b,
                                                  const uint64_t* multiple,
                                                  const uint64_t* twice) {
    W::template SubtractBoth<n>(out[0].limb, twice, b[0].limb, b[1].limb);
    W::template AddSubtract<n>(out[1].limb, b[1].limb, multiple, b[0].limb);
  }

  // Computes a(u + vi), given the results of SumsOfFactor.
  [[gnu::always_inline]] static void MultiplyWithSums(Fp* out, const Fp* a,
                                                      const Fp& u,
                                                      const Fp* sums) {
    Fp sum, real;
    uint64_t shared[2 * n];
    W::template Add<n>(sum.limb, a[0].limb, a[1].limb);
    W::template Product<M>(shared, sum.limb, u.limb);
    MultiplyAdd(real, a[1], sums[0], shared);
    MultiplyAdd(out[1], a[0], sums[1], shared);
    out[0] = real;
  }

  // Computes (ab + t)/R, where `t` has 2n words.
  static void MultiplyAdd(Fp& out, const Fp& a, const Fp& b,
                          const uint64_t* t) {
    if constexpr (kFused) {
      W::template MultiplyAdd<M>(out.limb, a.limb, b.limb, t);
    } else {
      uint64_t product[2 * n];
      W::template Product<M>(product, a.limb, b.limb);
      W::template Add<2 * n>(product, product, t);
      W::template Reduce<M>(out.limb, product);
    }
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_WORDS_H_
