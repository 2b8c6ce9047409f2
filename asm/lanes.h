// Implements Montgomery arithmetic on eight field elements at once, in limbs of
// 52 bits. Vector i holds limb i of all eight. LimbArithmetic in
// core/field/lazy.h says what each function promises.
//
// Every Fp here has limbs below 2^52, unlike those of loose_lanes.h. In this
// file, a "column" is that of long multiplication: the sum of the terms of one
// weight. Inside a product the columns are signed, and their carries are not
// yet propagated. Each sums fewer than 2^9 terms below 2^52, so it stays well
// below 2^63.

#ifndef ISOSIGN_ASM_LANES_H_
#define ISOSIGN_ASM_LANES_H_

#include <cstdint>

#include "asm/unroll.h"

namespace isosign {

// The arithmetic of a backend with vector lanes. `V` is the instruction set
// (ifma.h, or its emulation in the tests), and `M` is the modulus.
template <class V, class M>
class LaneArithmetic {
 protected:
  using Vector = typename V::Vector;
  static constexpr int n = M::kLimbs;
  static constexpr int kRadix = 52;
  static_assert(M::kRadix == kRadix);
  static constexpr bool kUsesThreeSquares = n <= 15;

 public:
  using Modulus = M;
  static constexpr int kLanes = 8;
  static constexpr int kSquareGrowth = kUsesThreeSquares ? 2 : 4;

  struct Fp {
    Vector limb[n];
  };

  static void Broadcast(Fp& out, const uint64_t* limbs) {
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = V::Splat(limbs[i]);
  }

  static void Swap(Fp& a, Fp& b, unsigned lanes) {
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      const Vector old_a = a.limb[i];
      a.limb[i] = V::Select(lanes, b.limb[i], old_a);
      b.limb[i] = V::Select(lanes, old_a, b.limb[i]);
    }
  }

  template <int kCount>
  [[gnu::noinline]] static void Add(Fp* out, const Fp* a, const Fp* b) {
    Carry<kCount>(out,
                  [&](int c, int i) { return a[c].limb[i] + b[c].limb[i]; });
  }

  template <int kCount>
  [[gnu::noinline]] static void Subtract(Fp* out, const Fp* a, const Fp* b,
                                         const uint64_t* multiple) {
    Carry<kCount>(out, [&](int c, int i) {
      return a[c].limb[i] - b[c].limb[i] + V::Splat(multiple[i]);
    });
  }

  [[gnu::noinline]] static void SubtractIfAtLeast(Fp& out, const Fp& a,
                                                  const uint64_t* multiple) {
    Fp difference;
    Carry<1>(&difference,
             [&](int, int i) { return a.limb[i] - V::Splat(multiple[i]); });
    const Vector negative = difference.limb[n - 1] >> 63;
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      out.limb[i] =
          difference.limb[i] + ((a.limb[i] - difference.limb[i]) & negative);
    }
  }

  [[gnu::noinline]] static void Multiply(Fp& out, const Fp& a, const Fp& b) {
    Wide product;
    Product(product, a, b);
    Reduce<1>(&out, [&](int, int i) { return product.limb[i]; });
  }

  [[gnu::noinline]] static void Square(Fp& out, const Fp& a) {
    Vector upper[2 * n] = {};
    AddUpperTriangle(upper, a);
    Reduce<1>(&out, [&](int, int i) { return ColumnOfSquare(upper, a, i); });
  }

  // Multiplies in Fp² by Karatsuba's method, with three products and two
  // reductions.
  [[gnu::noinline]] static void ComplexMultiply(Fp* out, const Fp* a,
                                                const Fp* b,
                                                const uint64_t* /*multiple*/,
                                                const uint64_t* /*twice*/) {
    Fp sum[2];
    Carry<2>(sum, [&](int c, int i) {
      const Fp* x = c == 0 ? a : b;
      return x[0].limb[i] + x[1].limb[i];
    });
    MultiplyWithSums(out, a, b, sum[0], sum[1]);
  }

  // The multiplier of u + vi is u, v and u + v.
  static void MakeMultiplier(Fp* out, const Fp* b, const uint64_t* /*multiple*/,
                             const uint64_t* /*twice*/) {
    Add<1>(out + 2, b, b + 1);
    out[0] = b[0];
    out[1] = b[1];
  }

  [[gnu::noinline]] static void ApplyMultiplier(Fp* out, const Fp* a,
                                                const Fp* multiplier) {
    Fp sum;
    Carry<1>(&sum, [&](int, int i) { return a[0].limb[i] + a[1].limb[i]; });
    MultiplyWithSums(out, a, multiplier, sum, multiplier[2]);
  }

  // Squares in Fp². For a short prime, three squares take fewer products of
  // limbs than two general products do.
  [[gnu::noinline]] static void ComplexSquare(Fp* out, const Fp* a,
                                              const uint64_t* multiple) {
    if constexpr (kUsesThreeSquares) {
      // (x + yi)² = x² - y² + ((x + y)² - x² - y²)i.
      Fp sum;
      Carry<1>(&sum, [&](int, int i) { return a[0].limb[i] + a[1].limb[i]; });
      Wide xx, yy, mixed;
      SquareOutOfLine(xx, a[0]);
      SquareOutOfLine(yy, a[1]);
      SquareOutOfLine(mixed, sum);
      Reduce<2>(out, [&](int c, int i) {
        if (c == 1) return mixed.limb[i] - xx.limb[i] - yy.limb[i];
        return xx.limb[i] - yy.limb[i] + V::Splat(M::kOffset.limb[i]);
      });
    } else {
      // (x + yi)² = (x + y)(x - y) + 2xyi.
      Fp factor[2];
      Carry<2>(factor, [&](int c, int i) {
        if (c == 0) return a[0].limb[i] + a[1].limb[i];
        return a[0].limb[i] - a[1].limb[i] + V::Splat(multiple[i]);
      });
      Wide real, half;
      Product(half, a[0], a[1]);
      Product(real, factor[0], factor[1]);
      Reduce<2>(out, [&](int c, int i) {
        return c == 0 ? real.limb[i] : half.limb[i] + half.limb[i];
      });
    }
  }

 protected:
  // The columns of a product that is not yet reduced.
  struct Wide {
    Vector limb[2 * n];
  };

  static Vector Low(Vector column) {
    return column & V::Splat((uint64_t{1} << kRadix) - 1);
  }

  // Propagates the carries of kCount numbers, where column(c, i) is column i of
  // number c, and writes their limbs to `out`. A carry chain is slow and
  // serial, so the chains are interleaved. The top limb keeps its sign.
  template <int kCount, class Columns>
  [[gnu::always_inline]] static void Carry(Fp* out, Columns column) {
    Vector carry[kCount] = {};
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      ISOSIGN_UNROLL
      for (int c = 0; c < kCount; ++c) {
        const Vector sum = column(c, i) + carry[c];
        carry[c] = sum >> kRadix;
        out[c].limb[i] = i < n - 1 ? Low(sum) : sum;
      }
    }
  }

  // Writes kCount numbers, given by their columns, in the form of an Fp.
  template <int kCount, class Columns>
  [[gnu::always_inline]] static void Store(Fp* out, Columns column) {
    Carry<kCount>(out, column);
  }

  // Multiplies in Fp², given the sum of the two parts of each factor.
  [[gnu::always_inline]] static void MultiplyWithSums(Fp* out, const Fp* a,
                                                      const Fp* b,
                                                      const Fp& a_sum,
                                                      const Fp& b_sum) {
    Wide real, imaginary, mixed;
    Product(real, a[0], b[0]);
    Product(imaginary, a[1], b[1]);
    Product(mixed, a_sum, b_sum);
    Reduce<2>(out, [&](int c, int i) {
      if (c == 1) return mixed.limb[i] - real.limb[i] - imaginary.limb[i];
      return real.limb[i] - imaginary.limb[i] + V::Splat(M::kOffset.limb[i]);
    });
  }

  // Computes the product of two sums, whose limbs are factor(c, i), and applies
  // `fold` to each of its columns before the reduction.
  template <class Factors, class Fold>
  [[gnu::always_inline]] static void MultiplyAndFold(Fp& out, Factors factor,
                                                     Fold fold) {
    Fp factors[2];
    Carry<2>(factors, factor);
    Wide product;
    Product(product, factors[0], factors[1]);
    Reduce<1>(&out, [&](int, int i) { return fold(product.limb[i]); });
  }

  // Adds to `t` the columns of the products of two different limbs of `a`.
  [[gnu::always_inline]] static void AddUpperTriangle(Vector* t, const Fp& a) {
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      ISOSIGN_UNROLL
      for (int j = i + 1; j < n; ++j) {
        t[i + j] = V::MulLow(t[i + j], a.limb[i], a.limb[j]);
        t[i + j + 1] = V::MulHigh(t[i + j + 1], a.limb[i], a.limb[j]);
      }
    }
  }

  // Returns column i of a², in which the upper triangle counts twice.
  [[gnu::always_inline]] static Vector ColumnOfSquare(const Vector* upper,
                                                      const Fp& a, int i) {
    const Vector& limb = a.limb[i / 2];
    return i % 2 == 0 ? V::MulLow(upper[i] + upper[i], limb, limb)
                      : V::MulHigh(upper[i] + upper[i], limb, limb);
  }

  [[gnu::always_inline]] static void SquareColumns(Wide& __restrict out,
                                                   const Fp& a) {
    Vector upper[2 * n] = {};
    AddUpperTriangle(upper, a);
    ISOSIGN_UNROLL
    for (int i = 0; i < 2 * n; ++i) out.limb[i] = ColumnOfSquare(upper, a, i);
  }

  [[gnu::noinline]] static void SquareOutOfLine(Wide& __restrict out,
                                                const Fp& a) {
    SquareColumns(out, a);
  }

  // Computes the 2k columns of the product of two numbers of k limbs. It works
  // row by row, so that k + 1 independent columns are in flight.
  template <int k>
  [[gnu::always_inline]] static void Schoolbook(Vector* __restrict out,
                                                const Vector* a,
                                                const Vector* b) {
    Vector t[2 * k] = {};
    ISOSIGN_UNROLL
    for (int i = 0; i < k; ++i) {
      ISOSIGN_UNROLL
      for (int j = 0; j < k; ++j) t[i + j] = V::MulLow(t[i + j], a[i], b[j]);
      out[i] = t[i];
      ISOSIGN_UNROLL
      for (int j = 0; j < k; ++j) {
        t[i + j + 1] = V::MulHigh(t[i + j + 1], a[i], b[j]);
      }
    }
    ISOSIGN_UNROLL
    for (int i = k; i < 2 * k; ++i) out[i] = t[i];
  }

  // Computes the columns of a · b, by one level of Karatsuba's method if there
  // are at least eight limbs. The top limb has bits to spare. So if the upper
  // half is the longer one, the sum of the halves needs no more limbs than it
  // has. Halves of equal length leave a carry of one bit.
  [[gnu::noinline]] static void Product(Wide& __restrict out, const Fp& a,
                                        const Fp& b) {
    if constexpr (n < 8) {
      Schoolbook<n>(out.limb, a.limb, b.limb);
    } else {
      constexpr int low = n / 2;
      constexpr int high = n - low;
      Vector sum[2][high], middle[2 * high], carry[2] = {};
      ISOSIGN_UNROLL
      for (int i = 0; i < high; ++i) {
        ISOSIGN_UNROLL
        for (int c = 0; c < 2; ++c) {
          const Vector* x = c == 0 ? a.limb : b.limb;
          // The carry stays in the high bits, which a product does not read.
          sum[c][i] = x[low + i] + (i < low ? x[i] + carry[c] : carry[c]);
          carry[c] = sum[c][i] >> kRadix;
        }
      }
      Vector* const lower = out.limb;
      Vector* const upper = out.limb + 2 * low;
      Schoolbook<low>(lower, a.limb, b.limb);
      Schoolbook<high>(upper, a.limb + low, b.limb + low);
      Schoolbook<high>(middle, sum[0], sum[1]);
      if constexpr (low == high) {
        ISOSIGN_UNROLL
        for (int i = 0; i < high; ++i) {
          middle[high + i] =
              V::MulLow(V::MulLow(middle[high + i], carry[0], sum[1][i]),
                        carry[1], sum[0][i]);
        }
      }
      ISOSIGN_UNROLL
      for (int i = 0; i < 2 * high; ++i) {
        middle[i] = middle[i] - (i < 2 * low ? upper[i] + lower[i] : upper[i]);
      }
      ISOSIGN_UNROLL
      for (int i = 0; i < 2 * high; ++i) {
        out.limb[low + i] = out.limb[low + i] + middle[i];
      }
      if constexpr (low == high)
        upper[low] = upper[low] + (carry[0] & carry[1]);
    }
  }

  // Computes the Montgomery reductions (divisions by R) of the kCount numbers
  // with columns column(c, i). Each number is in [0, pR), and each result is in
  // [0, 2p). Row i adds qp = q(p + 1) - q to clear column i. When p + 1 has
  // zero limbs, q is that column's own low limb, and -q is what the shift
  // drops.
  template <int kCount, class Columns>
  [[gnu::always_inline]] static void Reduce(Fp* out, Columns column) {
    Vector t[kCount][2 * n] = {};
    Vector carry[kCount] = {};
    ISOSIGN_UNROLL
    for (int i = 0; i < n; ++i) {
      ISOSIGN_UNROLL
      for (int c = 0; c < kCount; ++c) {
        const Vector sum = t[c][i] + column(c, i) + carry[c];
        Vector q = sum;
        if constexpr (M::kZeroLimbs == 0) {
          q = V::MulLow(Vector{}, sum, V::Splat(M::kNegatedInverse));
          t[c][i] = sum - q;
        }
        ISOSIGN_UNROLL
        for (int j = M::kZeroLimbs; j < n; ++j) {
          const Vector m = V::Splat(M::kPlusOne.limb[j]);
          t[c][i + j] = V::MulLow(t[c][i + j], q, m);
          t[c][i + j + 1] = V::MulHigh(t[c][i + j + 1], q, m);
        }
        carry[c] = (M::kZeroLimbs == 0 ? t[c][i] : sum) >> kRadix;
      }
    }
    Carry<kCount>(out, [&](int c, int i) {
      const Vector sum = t[c][n + i] + column(c, n + i);
      return i == 0 ? sum + carry[c] : sum;
    });
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_LANES_H_
