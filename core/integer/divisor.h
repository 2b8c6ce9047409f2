// Division of signed integers by a secret positive one, in constant time. It
// uses no division instruction, since those take a time that depends on their
// operands.

#ifndef ISOSIGN_CORE_INTEGER_DIVISOR_H_
#define ISOSIGN_CORE_INTEGER_DIVISOR_H_

#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

// A positive number, prepared for dividing by it.
class Divisor {
 public:
  // The value has at least `least_bits` bits. A better bound makes divisions
  // faster, and their quotients narrower.
  explicit Divisor(const Int& value, int least_bits = 1);
  // For a value whose length is exactly its width.
  static Divisor OfFullWidth(const Int& value) {
    return Divisor(value, value.bits());
  }

  const Int& value() const { return value_; }
  int least_bits() const { return least_bits_; }

  // ⌊a/d⌋.
  Int Quotient(const Int& a) const;
  // a - d·⌊a/d⌋, which is from 0 to d - 1.
  Int Remainder(const Int& a) const;
  // ⌊a/d + 1/2⌋.
  Int Nearest(const Int& a) const { return Quotient(a + half_); }

  // Nearest(a), at the cost of a quotient of one word. If it does not fit in
  // kShortBits bits, the result is 0, and `overflow` is set to 1.
  static constexpr int kShortBits = 62;
  Int NearestShort(const Int& a, uint64_t& overflow) const;

 private:
  // Divides a, or ~a if that is negative. The quotient is below 2^bits. Returns
  // it with a's sign put back, and leaves the normalized remainder in `rest`.
  Int Divide(const Int& a, int bits, uint64_t* rest) const;
  int QuotientBits(const Int& a) const;

  Int value_;
  Int half_;
  int least_bits_;
  // The value, shifted left until the top bit of its `words_` words is set.
  int words_;
  uint64_t shift_;
  Int normalized_;
  // ⌊(2^128 - 1)/w⌋ - 2^64, for the top word w of `normalized_`.
  uint64_t reciprocal_;
};

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_DIVISOR_H_
