// Implements the arithmetic of lanes.h with *loose* limbs. That is faster for a
// short prime whose formulas have many sums for each product.
//
// A loose limb is a signed word whose carry has not been propagated. So a sum
// is one addition for each limb, and a product's result is stored as it comes
// out of the reduction. Carries are propagated only once, where a number
// becomes a factor. SubtractIfAtLeast gives limbs below 2^52 again.
//
// A product's limbs are below 2^59 in absolute value. A number below kp is a
// sum of k/2 such results, and a factor is at most two of those. So with
// k ≤ kMaxBound, no limb overflows.

#ifndef ISOSIGN_ASM_LOOSE_LANES_H_
#define ISOSIGN_ASM_LOOSE_LANES_H_

#include <cstdint>

#include "asm/lanes.h"
#include "asm/unroll.h"

namespace isosign {

// The arithmetic of a backend with vector lanes, on loose limbs.
template <class V, class M>
class LooseLaneArithmetic : protected LaneArithmetic<V, M> {
 protected:
  using Tight = LaneArithmetic<V, M>;
  using Vector = typename V::Vector;
  using Tight::kRadix;
  using Tight::n;
  using typename Tight::Wide;

 public:
  using Tight::Broadcast;
  using Tight::kLanes;
  using Tight::Swap;
  using typename Tight::Fp;
  using typename Tight::Modulus;
  static constexpr int kMaxBound = 8;
  using Tight::kSquareGrowth;

  template <int kCount>
  [[gnu::always_inline]] static void Add(Fp* out, const Fp* a, const Fp* b) {
    Store<kCount>(out,
                  [&](int c, int i) { return a[c].limb[i] + b[c].limb[i]; });
  }

  template <int kCount>
  [[gnu::always_inline]] static void Subtract(Fp* out, const Fp* a, const Fp* b,
                                              const uint64_t* multiple) {
    Store<kCount>(out, [&](int c, int i) {
      return a[c].limb[i] - b[c].limb[i] + V::Splat(multiple[i]);
    });
  }

  [[gnu::noinline]] static void SubtractIfAtLeast(Fp& out, const Fp& a,
                                                  const uint64_t* multiple) {
    Fp both[2];
    Tight::template Carry<2>(both, [&](int c, int i) {
      return c == 0 ? a.limb[i] : a.limb[i] - V::Splat(multiple[i]);
    });
    const Vector negative = both[1].limb[n - 1] >> 63;
    Store<1>(&out, [&](int, int i) {
      return both[1].limb[i] + ((both[0].limb[i] - both[1].limb[i]) & negative);
    });
  }

  [[gnu::noinline]] static void Multiply(Fp& out, const Fp& a, const Fp& b) {
    Wide product = {};
    AddProduct(product, Factor([&](int i) { return a.limb[i]; }),
               Factor([&](int i) { return b.limb[i]; }));
    Reduce(out, product);
  }

  [[gnu::noinline]] static void Square(Fp& out, const Fp& a) {
    Wide square;
    Tight::SquareColumns(square, Factor([&](int i) { return a.limb[i]; }));
    Reduce(out, square);
  }

  // Multiplies in Fp² as words.h does. With s = (x + y)u,
  // (x + yi)(u + vi) = s - y(u + v) + (s + x(v - u))i.
  [[gnu::noinline]] static void ComplexMultiply(Fp* out, const Fp* a,
                                                const Fp* b,
                                                const uint64_t* multiple,
                                                const uint64_t* twice) {
    MultiplyByParts(out, a, [&](int k) { return Part(k, b, multiple, twice); });
  }

  [[gnu::noinline]] static void MakeMultiplier(Fp* __restrict out, const Fp* b,
                                               const uint64_t* multiple,
                                               const uint64_t* twice) {
    ISOSIGN_UNROLL
    for (int k = 0; k < 3; ++k) out[k] = Part(k, b, multiple, twice);
  }

  [[gnu::noinline]] static void ApplyMultiplier(Fp* out, const Fp* a,
                                                const Fp* multiplier) {
    MultiplyByParts(out, a, [&](int k) -> const Fp& { return multiplier[k]; });
  }

  // Squares in Fp²: (x + yi)² = x² - y² + ((x + y)² - x² - y²)i. Three squares
  // take fewer products of limbs than two general products do.
  [[gnu::noinline]] static void ComplexSquare(Fp* out, const Fp* a,
                                              const uint64_t* /*multiple*/) {
    const Fp x = Factor([&](int i) { return a[0].limb[i]; });
    const Fp y = Factor([&](int i) { return a[1].limb[i]; });
    const Fp sum = Factor([&](int i) { return a[0].limb[i] + a[1].limb[i]; });
    Wide real, norm, imaginary;
    Tight::SquareColumns(real, x);
    Tight::SquareColumns(norm, y);
    EachColumn([&](int i) {
      const Vector difference = real.limb[i] - norm.limb[i];
      norm.limb[i] = real.limb[i] + norm.limb[i];
      real.limb[i] =
          i < n - 1 ? difference : difference + V::Splat(M::kOffset.limb[i]);
    });
    Reduce(out[0], real);
    Tight::SquareColumns(imaginary, sum);
    EachColumn(
        [&](int i) { imaginary.limb[i] = imaginary.limb[i] - norm.limb[i]; });
    Reduce(out[1], imaginary);
  }

 protected:
  // Writes the limbs limb(c, i) of kCount numbers as they are.
  template <int kCount, class Limbs>
  [[gnu::always_inline]] static void Store(Fp* out, Limbs limb) {
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      ISOSIGN_UNROLL
      for (int c = 0; c < kCount; ++c) out[c].limb[i] = limb(c, i);
    }
  }

  // Computes the product of two sums, whose limbs are factor(c, i), and applies
  // `fold` to each of its columns before the reduction.
  template <class Factors, class Fold>
  [[gnu::always_inline]] static void MultiplyAndFold(Fp& out, Factors factor,
                                                     Fold fold) {
    Wide product = {};
    AddProduct(product, Factor([&](int i) { return factor(0, i); }),
               Factor([&](int i) { return factor(1, i); }));
    EachColumn([&](int i) { product.limb[i] = fold(product.limb[i]); });
    Reduce(out, product);
  }

 private:
  // Whether the product of two top limbs can exceed a limb. A factor is below
  // 2 · kMaxBound · p.
  static constexpr bool kTopHasHighHalf =
      2 * (M::kPrime.bits + 4 - kRadix * (n - 1)) > kRadix;

  template <class Function>
  [[gnu::always_inline]] static void EachColumn(Function function) {
    ISOSIGN_UNROLL
    for (int i = 0; i < 2 * n; ++i) function(i);
  }

  // Returns the number with the loose limbs limb(i), ready to be multiplied.
  // The carries may stay in the high bits, which a product does not read.
  template <class Limbs>
  [[gnu::always_inline]] static Fp Factor(Limbs limb) {
    Fp out;
    Vector sum = {};
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      sum = limb(i) + (sum >> kRadix);
      out.limb[i] = sum;
    }
    return out;
  }

  // Returns part k of the multiplier of b = u + vi: u, -(u + v) or v - u.
  [[gnu::always_inline]] static Fp Part(int k, const Fp* b,
                                        const uint64_t* multiple,
                                        const uint64_t* twice) {
    return Factor([&](int i) {
      const Vector u = b[0].limb[i], v = b[1].limb[i];
      if (k == 0) return u;
      return k == 1 ? V::Splat(twice[i]) - u - v
                    : V::Splat(multiple[i]) - u + v;
    });
  }

  // Multiplies `a` by the multiplier with the parts part(k).
  template <class Parts>
  [[gnu::always_inline]] static void MultiplyByParts(Fp* out, const Fp* a,
                                                     Parts part) {
    const Fp& u = part(0);
    const Fp sum = Factor([&](int i) { return a[0].limb[i] + a[1].limb[i]; });
    const Fp& negated_sum = part(1);
    const Fp y = Factor([&](int i) { return a[1].limb[i]; });
    Wide real = {};
    AddProduct(real, sum, u);
    Wide imaginary;
    EachColumn([&](int i) { imaginary.limb[i] = real.limb[i]; });
    const Fp& difference = part(2);
    const Fp x = Factor([&](int i) { return a[0].limb[i]; });
    AddProduct(real, y, negated_sum);
    Reduce(out[0], real);
    AddProduct(imaginary, x, difference);
    Reduce(out[1], imaginary);
  }

  [[gnu::always_inline]] static void AddProduct(Wide& sum, const Fp& a,
                                                const Fp& b) {
    Vector* const t = sum.limb;
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      ISOSIGN_UNROLL
      for (int j = 0; j < n; ++j)
        t[i + j] = V::MulLow(t[i + j], a.limb[i], b.limb[j]);
      ISOSIGN_UNROLL
      for (int j = 0; j < n; ++j) {
        if (i + j == 2 * n - 2 && !kTopHasHighHalf) break;
        t[i + j + 1] = V::MulHigh(t[i + j + 1], a.limb[i], b.limb[j]);
      }
    }
  }

  // Computes number/R by Montgomery's reduction, which overwrites `number`. The
  // limbs of the result are loose.
  [[gnu::always_inline]] static void Reduce(Fp& out, Wide& number) {
    Vector* const t = number.limb;
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      Vector q = t[i];
      if constexpr (M::kZeroLimbs == 0) {
        q = V::MulLow(Vector{}, q, V::Splat(M::kNegatedInverse));
        t[i] = t[i] - q;
      }
      ISOSIGN_UNROLL
      for (int j = M::kZeroLimbs; j < n; ++j) {
        const Vector m = V::Splat(M::kPlusOne.limb[j]);
        t[i + j] = V::MulLow(t[i + j], q, m);
        t[i + j + 1] = V::MulHigh(t[i + j + 1], q, m);
      }
      t[i + 1] = t[i + 1] + (t[i] >> kRadix);
    }
    Store<1>(&out, [&](int, int i) { return t[n + i]; });
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_LOOSE_LANES_H_
