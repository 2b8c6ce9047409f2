// Derives the constants of Montgomery arithmetic at compile time.

#ifndef ISOSIGN_CORE_FIELD_MODULUS_H_
#define ISOSIGN_CORE_FIELD_MODULUS_H_

#include <cstdint>

#include "core/field/prime.h"

namespace isosign {

// The constants of the prime kP for limbs of `kLimbBits` bits, with
// R = 2^(kRadix · kLimbs).
template <const Prime& kP, int kLimbBits>
struct Modulus {
  static constexpr const Prime& kPrime = kP;
  static constexpr int kRadix = kLimbBits;
  // The number of limbs. It leaves at least four spare bits, for lazy
  // reduction.
  static constexpr int kLimbs = (kP.bits + 4 + kRadix - 1) / kRadix;
  // The number of low limbs of p + 1 that are zero. Reduction skips them.
  static constexpr int kZeroLimbs = kP.a / kRadix;
  // The room for lazy reduction: a power of two that is at most R / p. It is
  // capped at 512, since more is of no use.
  static constexpr int kHeadroom =
      kRadix * kLimbs - kP.bits >= 9 ? 512 : 1 << (kRadix * kLimbs - kP.bits);

  template <int kCount>
  struct Table {
    uint64_t limb[kCount];
  };

  // Returns the limbs of value · 2^shift.
  template <int kCount>
  static consteval Table<kCount> Split(const Integer& value, int shift = 0) {
    Table<kCount> table{};
    for (int i = 0; i < kCount; ++i) {
      table.limb[i] = value.Bits(kRadix * i - shift, kRadix);
    }
    return table;
  }

  template <int kTimes>
  static constexpr Table<kLimbs> kMultiple =
      Split<kLimbs>(kP.p * uint64_t{kTimes});
  static constexpr Table<kLimbs> kPlusOne = Split<kLimbs>(kP.p + 1);
  // The limbs of pR/2. Adding it makes a difference of two products positive.
  static constexpr Table<2 * kLimbs> kOffset =
      Split<2 * kLimbs>(kP.p, kRadix* kLimbs - 1);
  // The value -1/p modulo 2^kRadix. It is 1 if kZeroLimbs is not 0.
  static constexpr uint64_t kNegatedInverse =
      (0 - InverseOfWord(kP.p.word[0])) & ~0ULL >> (64 - kRadix);
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_MODULUS_H_
