// Provides arithmetic on numbers of a few bits, in constant time. The searches
// use it for their many trials, where an Int's overhead would dominate.

#ifndef ISOSIGN_CORE_INTEGER_SMALL_H_
#define ISOSIGN_CORE_INTEGER_SMALL_H_

#include <cstdint>

#include "core/integer/int.h"
#include "core/integer/words.h"

namespace isosign::integer {

// A divisor from 1 to 2^31 - 1.
class SmallDivisor {
 public:
  // The value may be secret.
  explicit SmallDivisor(uint64_t value);
  // This is faster, but its time depends on the value.
  static constexpr SmallDivisor Vartime(uint64_t value) {
    return {value, UINT64_MAX / value};
  }

  constexpr uint64_t value() const { return value_; }
  // Returns ⌊(2^64 - 1)/value⌋.
  uint64_t reciprocal() const { return reciprocal_; }

  uint64_t Remainder(uint64_t a) const {
    const uint64_t rest = Shorten(a);
    return rest - (value_ & ~MaskOf((rest - value_) >> 63));
  }
  // Reduces a number of `count` words, lowest first.
  uint64_t Remainder(const uint64_t* words, int count) const {
    uint64_t rest = 0;
    for (int i = count - 1; i >= 0; --i) {
      rest = Shorten(rest << 32 | words[i] >> 32);
      rest = Shorten(rest << 32 | (words[i] & UINT32_MAX));
    }
    return Remainder(rest);
  }
  // `a` must not be negative.
  uint64_t Remainder(const Int& a) const {
    return Remainder(a.data(), a.words());
  }

  // Returns the inverse of a remainder, or 0 for 0. The divisor must be a
  // public prime above 2.
  uint64_t Invert(uint64_t a) const;

 private:
  constexpr SmallDivisor(uint64_t value, uint64_t reciprocal)
      : value_(value), reciprocal_(reciprocal) {}

  // Returns a number below twice the divisor that is congruent to `a`, by
  // Barrett's method.
  uint64_t Shorten(uint64_t a) const {
    return a - static_cast<uint64_t>(Uint128{a} * reciprocal_ >> 64) * value_;
  }

  uint64_t value_;
  uint64_t reciprocal_;
};

// Returns ⌊√a⌋ for an `a` below 2^bits, where `bits` is at most 62.
uint64_t SmallSquareRoot(uint64_t a, int bits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_SMALL_H_
