// Provides arithmetic on unsigned numbers that are arrays of 64-bit words,
// lowest first. The rest of this folder is built on it. Everything takes a time
// that depends only on the counts of words.

#ifndef ISOSIGN_CORE_INTEGER_WORDS_H_
#define ISOSIGN_CORE_INTEGER_WORDS_H_

#include <cstdint>

#include "core/base/constant_time.h"
#include "core/field/integer.h"

namespace isosign::integer::words {

// Returns 1 if a < b, and 0 if not.
constexpr uint64_t IsBelow(uint64_t a, uint64_t b) {
  return ((~a & b) | ((~a | b) & (a - b))) >> 63;
}

// Returns `if_set` where the mask has ones, and `if_clear` where it has zeros.
constexpr uint64_t Blend(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
  return if_clear ^ ((if_set ^ if_clear) & mask);
}

// Returns the low word of a + b + carry, and replaces `carry` by the high word.
// Compilers generate better code for this and MultiplyAdd than for 128-bit
// sums.
inline uint64_t AddWithCarry(uint64_t a, uint64_t b, uint64_t& carry) {
  const uint64_t partial = a + b;
  const uint64_t sum = partial + carry;
  carry = uint64_t{partial < a} + uint64_t{sum < partial};
  return sum;
}

// Returns the low word of a·b + c + carry, and replaces `carry` by the high
// word.
inline uint64_t MultiplyAdd(uint64_t a, uint64_t b, uint64_t c,
                            uint64_t& carry) {
  const Uint128 product = Uint128{a} * b;
  auto high = static_cast<uint64_t>(product >> 64);
  uint64_t low = static_cast<uint64_t>(product) + c;
  high += uint64_t{low < c};
  low += carry;
  carry = high + uint64_t{low < carry};
  return low;
}

// Adds b & mask to a, and returns the carry.
inline uint64_t AddMasked(uint64_t* a, const uint64_t* b, uint64_t mask,
                          int n) {
  uint64_t carry = 0;
  for (int i = 0; i < n; ++i) a[i] = AddWithCarry(a[i], b[i] & mask, carry);
  return carry;
}

// Subtracts b & mask from a, and returns the borrow.
inline uint64_t SubtractMasked(uint64_t* a, const uint64_t* b, uint64_t mask,
                               int n) {
  uint64_t carry = 1;
  for (int i = 0; i < n; ++i) a[i] = AddWithCarry(a[i], ~(b[i] & mask), carry);
  return carry ^ 1;
}

// Adds factor · b to a, and returns the word that overflows.
inline uint64_t AddProduct(uint64_t* a, const uint64_t* b, uint64_t factor,
                           int n) {
  uint64_t carry = 0;
  for (int i = 0; i < n; ++i) a[i] = MultiplyAdd(b[i], factor, a[i], carry);
  return carry;
}

// Subtracts factor · b from a, and returns the word that is borrowed. It uses
// a - x = ~(~a + x).
inline uint64_t SubtractProduct(uint64_t* a, const uint64_t* b, uint64_t factor,
                                int n) {
  uint64_t carry = 0;
  for (int i = 0; i < n; ++i) a[i] = ~MultiplyAdd(b[i], factor, ~a[i], carry);
  return carry;
}

// Exchanges a and b if the mask is all ones.
inline void SwapMasked(uint64_t* a, uint64_t* b, uint64_t mask, int n) {
  for (int i = 0; i < n; ++i) {
    const uint64_t difference = (a[i] ^ b[i]) & mask;
    a[i] ^= difference;
    b[i] ^= difference;
  }
}

// These shift `a` in place. `amount` may be secret, and is at most `most`,
// which is public.
void ShiftLeft(uint64_t* a, int n, uint64_t amount, int most);
void ShiftRight(uint64_t* a, int n, uint64_t amount, int most);
// Returns the number of significant bits in `a`. The result is secret.
uint64_t BitLength(const uint64_t* a, int n);

}  // namespace isosign::integer::words

#endif  // ISOSIGN_CORE_INTEGER_WORDS_H_
