// Provides signed integers of fixed width, with arithmetic in constant time.
//
// An Int has a public width, `bits`, and a secret value from -2^bits up to
// 2^bits - 1. The time that an operation takes depends on widths alone. Its
// result is as wide as any values of those widths could need, so nothing
// overflows. Code that knows a better bound says so with Narrow.
//
// Predicates return 1 or 0 in a word, which is as secret as the operands. An
// Int does not wipe itself: keep it on a worker's stack, in a task, or in a
// SecretVector.

#ifndef ISOSIGN_CORE_INTEGER_INT_H_
#define ISOSIGN_CORE_INTEGER_INT_H_

#include <cstdint>

#include "core/base/bytes.h"
#include "core/field/integer.h"

namespace isosign::integer {

class Int {
 public:
  // The most words in an Int. This is enough for the square of SQIsign's
  // largest prime, D at level V.
  static constexpr int kMaxWords = 40;

  Int() : Int(0) {}
  // Makes a public constant, in the least width that holds it.
  // NOLINTNEXTLINE(google-explicit-constructor): keeps formulas readable.
  Int(int64_t constant);

  // These three convert a non-negative number, which may be secret. For the
  // first two, it must be below 2^bits.
  static Int FromWord(uint64_t value, int bits);
  static Int FromInteger(const Integer& value, int bits);
  static Int FromBytes(ByteView little_endian);
  // Returns an uninitialized number. The caller must fill in every word.
  static Int Undefined(int bits) { return {bits, Uninitialized()}; }

  // Returns the value modulo 2^1024.
  Integer ToInteger() const;

  int bits() const { return bits_; }
  // The number of words in use. They hold the value in two's complement.
  int words() const { return bits_ / 64 + 1; }
  uint64_t* data() { return word_; }
  const uint64_t* data() const { return word_; }
  // Returns a word of the two's complement. `index` may lie beyond the width.
  uint64_t Word(int index) const {
    return index < words() ? word_[index] : SignMask();
  }
  // Returns all ones if the value is negative, and zero if not.
  uint64_t SignMask() const { return MaskOf(word_[words() - 1] >> 63); }

  // Returns the same value in another width, which may be smaller or larger.
  // The caller must have proved that the value fits. A build with assertions
  // checks that.
  Int Narrow(int bits) const;
  // Returns the value modulo a power of 2^64, in a width of at least `bits`.
  // Use it for a sum whose final value fits the width, though its partial sums
  // may not.
  Int Wrap(int bits) const;
  // Returns the value modulo 2^count, which is not negative.
  Int LowBits(int count) const;

 private:
  struct Uninitialized {};
  Int(int bits, Uninitialized);

  int bits_;
  uint64_t word_[kMaxWords];
};

Int operator+(const Int& a, const Int& b);
Int operator-(const Int& a, const Int& b);
Int operator*(const Int& a, const Int& b);
inline Int operator-(const Int& a) { return 0 - a; }
// Subtracts factor·b from `a`, in place and in one pass. The factor is one word
// in two's complement. The result wraps around at the end of a's words, so the
// caller must have proved that its final value fits a's width.
void SubtractMultiple(Int& a, uint64_t factor, const Int& b);
// These shift by a public count. A shift to the right rounds down.
Int operator<<(const Int& a, int count);
Int operator>>(const Int& a, int count);

inline uint64_t IsNegative(const Int& a) { return a.SignMask() & 1; }
inline uint64_t IsOdd(const Int& a) { return a.Word(0) & 1; }
uint64_t IsZero(const Int& a);
inline uint64_t IsEqual(const Int& a, const Int& b) { return IsZero(a - b); }
inline uint64_t IsLess(const Int& a, const Int& b) { return IsNegative(a - b); }

// Select chooses a number, and SwapIf exchanges two if `bit` is 1. Their
// results have the greater of the two widths.
Int Select(uint64_t bit, const Int& if_one, const Int& if_zero);
void SwapIf(uint64_t bit, Int& a, Int& b);

inline Int NegateIf(uint64_t bit, const Int& a) { return Select(bit, -a, a); }
inline Int Abs(const Int& a) { return NegateIf(IsNegative(a), a); }

// Returns the least width that holds the value. The result is secret.
uint64_t BitLength(const Int& a);

// A positive number, written as 2^twos · odd.
struct OddPart {
  uint64_t twos;
  Int odd;
};
OddPart SplitOffTwos(const Int& a);

// Returns ⌊√a⌋. `a` must not be negative.
Int SquareRoot(const Int& a);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_INT_H_
