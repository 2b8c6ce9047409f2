// Defines unsigned integers modulo 2^1024. They hold scalars, and field
// elements outside the arithmetic kernels. Operations take constant time unless
// their name ends in Vartime; shift counts, bit positions and sizes are public.

#ifndef ISOSIGN_CORE_FIELD_INTEGER_H_
#define ISOSIGN_CORE_FIELD_INTEGER_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/bytes.h"
#include "core/base/constant_time.h"

namespace isosign {

using Uint128 = unsigned __int128;

struct Integer {
  static constexpr int kWords = 16;
  static constexpr int kBits = 64 * kWords;

  constexpr Integer() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): widening loses nothing.
  constexpr Integer(uint64_t value) : word{value} {}

  // These convert from and to at most 128 little-endian bytes.
  static Integer FromBytes(ByteView bytes);
  void ToBytes(std::span<uint8_t> out) const;

  // Returns `count` bits (1 to 64), starting at bit `start`. Bits outside the
  // integer are zero, those at negative positions included.
  constexpr uint64_t Bits(int start, int count) const {
    const int index = start >> 6;
    const Uint128 pair = Uint128{WordAt(index + 1)} << 64 | WordAt(index);
    return static_cast<uint64_t>(pair >> (start & 63)) & ~0ULL >> (64 - count);
  }
  constexpr uint64_t WordAt(int index) const {
    return index >= 0 && index < kWords ? word[index] : 0;
  }

  // Returns the integer modulo 2^count.
  Integer LowBits(int count) const;

  constexpr int BitLengthVartime() const {
    for (int i = kWords - 1; i >= 0; --i) {
      if (word[i] != 0) return 64 * i + 64 - std::countl_zero(word[i]);
    }
    return 0;
  }

  uint64_t word[kWords] = {};
};

constexpr Integer operator+(Integer a, const Integer& b) {
  Uint128 carry = 0;
  for (int i = 0; i < Integer::kWords; ++i, carry >>= 64) {
    carry += Uint128{a.word[i]} + b.word[i];
    a.word[i] = static_cast<uint64_t>(carry);
  }
  return a;
}

// Subtracts b from a, and returns the borrow.
constexpr uint64_t SubtractFrom(Integer& a, const Integer& b) {
  uint64_t borrow = 0;
  for (int i = 0; i < Integer::kWords; ++i) {
    const Uint128 difference = Uint128{a.word[i]} - b.word[i] - borrow;
    a.word[i] = static_cast<uint64_t>(difference);
    borrow = static_cast<uint64_t>(difference >> 127);
  }
  return borrow;
}

constexpr Integer operator-(Integer a, const Integer& b) {
  SubtractFrom(a, b);
  return a;
}

constexpr Integer operator*(Integer a, uint64_t factor) {
  Uint128 carry = 0;
  for (int i = 0; i < Integer::kWords; ++i, carry >>= 64) {
    carry += Uint128{a.word[i]} * factor;
    a.word[i] = static_cast<uint64_t>(carry);
  }
  return a;
}

Integer operator*(const Integer& a, const Integer& b);

constexpr Integer operator>>(const Integer& a, int count) {
  Integer out;
  for (int i = 0; i < Integer::kWords; ++i) {
    out.word[i] = a.Bits(64 * i + count, 64);
  }
  return out;
}

constexpr Integer operator<<(const Integer& a, int count) {
  return a >> -count;
}

// These comparisons return 1 or 0.
constexpr uint64_t IsLess(Integer a, const Integer& b) {
  return SubtractFrom(a, b);
}
uint64_t IsEqual(const Integer& a, const Integer& b);

Integer Select(uint64_t bit, const Integer& if_one, const Integer& if_zero);

// Returns a - m if a ≥ m, and a otherwise.
Integer SubtractIfAtLeast(const Integer& a, const Integer& m);

// Returns factor · base^exponent.
constexpr Integer TimesPower(Integer factor, uint64_t base, int exponent) {
  while (exponent > 0) {
    uint64_t chunk = 1;
    for (; exponent > 0 && chunk <= UINT64_MAX / base; --exponent)
      chunk *= base;
    factor = factor * chunk;
  }
  return factor;
}

// The number of random bytes that SampleBelow takes.
inline constexpr size_t kSampleSize = 64;
// Returns floor(x · bound / 2^512), where x is the 64 little-endian bytes of
// `random`. With uniform x and a bound below 2^384, the result is within 2^-128
// of uniform below the bound.
Integer SampleBelow(const Integer& bound, ByteView random);

// Returns the inverse of an odd word modulo 2^64. Each Newton iteration doubles
// the number of correct bits, and every odd number is its own inverse modulo 8.
constexpr uint64_t InverseOfWord(uint64_t odd) {
  uint64_t inverse = odd;
  for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

constexpr size_t BytesForBits(size_t bits) { return (bits + 7) / 8; }

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_INTEGER_H_
