// Speeds up the products in Fp² of a group that has only one or two rounds, by
// putting the idle lanes to work. The four products in Fp that make up one in
// Fp² then take a single pass.

#ifndef ISOSIGN_ASM_NARROW_LANES_H_
#define ISOSIGN_ASM_NARROW_LANES_H_

#include <cstdint>

#include "asm/unroll.h"

namespace isosign {

// The arithmetic `Base`, except that a product or a square in Fp² is right only
// in the first kRounds lanes. The other lanes get some values in the same
// range.
template <class V, class Base>
class NarrowLanes : public Base {
  using Vector = typename V::Vector;

 public:
  using typename Base::Fp;
  static constexpr int kRounds = 2;
  static constexpr int kSquareGrowth = 4;

  // For (x + yi)(u + vi), the pairs of lanes compute xu, xv, -yv and yu. The
  // upper half is then added to the lower one.
  [[gnu::noinline]] static void ComplexMultiply(Fp* out, const Fp* a,
                                                const Fp* b,
                                                const uint64_t* multiple,
                                                const uint64_t* /*twice*/) {
    MultiplyPairs(
        out,
        [&](int c, int i) {
          if (c == 0)
            return V::template Shuffle<0, 1, 0, 1, 8, 9, 8, 9>(a[0].limb[i],
                                                               a[1].limb[i]);
          const Vector v = V::template Shuffle<0, 1, 8, 9, 8, 9, 0, 1>(
              b[0].limb[i], b[1].limb[i]);
          return V::Select(0b0011'0000, V::Splat(multiple[i]) - v, v);
        },
        [](const Vector& column) {
          return column +
                 V::template Shuffle<4, 5, 6, 7, 0, 1, 2, 3>(column, column);
        });
  }

  // For (x + yi)², the pairs of lanes compute (x + y)(x - y) and 2xy.
  [[gnu::noinline]] static void ComplexSquare(Fp* out, const Fp* a,
                                              const uint64_t* multiple) {
    MultiplyPairs(
        out,
        [&](int c, int i) {
          const Vector x = V::template Shuffle<0, 1, 0, 1, 0, 1, 0, 1>(
              a[0].limb[i], a[0].limb[i]);
          const Vector y = V::template Shuffle<0, 1, 0, 1, 0, 1, 0, 1>(
              a[1].limb[i], a[1].limb[i]);
          return c == 0
                     ? x + V::Select(0b1100'1100, x, y)
                     : V::Select(0b1100'1100, y, x - y + V::Splat(multiple[i]));
        },
        [](const Vector& column) { return column; });
  }

 private:
  // Multiplies the two numbers with the limbs factor(c, i), and applies `fold`
  // to each column of the product. That must leave the real parts in the first
  // pair of lanes, and the imaginary parts in the second.
  template <class Factors, class Fold>
  [[gnu::always_inline]] static void MultiplyPairs(Fp* out, Factors factor,
                                                   Fold fold) {
    Fp both;
    Base::MultiplyAndFold(both, factor, fold);
    ISOSIGN_UNROLL
    for (int i = 0; i < Base::Modulus::kLimbs; ++i) {
      out[0].limb[i] = both.limb[i];
      out[1].limb[i] = V::template Shuffle<2, 3, 2, 3, 2, 3, 2, 3>(
          both.limb[i], both.limb[i]);
    }
  }
};

}  // namespace isosign

#endif  // ISOSIGN_ASM_NARROW_LANES_H_
