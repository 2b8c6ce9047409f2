// Unsigned numbers as arrays of 64-bit words, lowest first, for the files of
// this folder. Everything takes a time that depends only on the counts of
// words.

#ifndef ISOSIGN_CORE_INTEGER_WORDS_H_
#define ISOSIGN_CORE_INTEGER_WORDS_H_

#include <cstdint>

#include "core/base/constant_time.h"
#include "core/field/integer.h"

namespace isosign::integer::words {

// 1 if a < b, and 0 if not.
constexpr uint64_t IsBelow(uint64_t a, uint64_t b) {
  return ((~a & b) | ((~a | b) & (a - b))) >> 63;
}

// `if_set` where the mask has ones, and `if_clear` where it has zeros.
constexpr uint64_t Blend(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
  return if_clear ^ ((if_set ^ if_clear) & mask);
}

// The low word of a + b + carry. The high one replaces `carry`. Compilers make
// better code of these two than of sums of 128 bits.
inline uint64_t AddWithCarry(uint64_t a, uint64_t b, uint64_t& carry) {
  const uint64_t partial = a + b;
  const uint64_t sum = partial + carry;
  carry = uint64_t{partial < a} + uint64_t{sum < partial};
  return sum;
}

// The low word of a·b + c + carry. The high one replaces `carry`.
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

// Subtracts factor · b from a, and returns the word that is still owed. It uses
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

// These three may be given secret amounts, and return secret results. An amount
// is at most `most`, which is public.
void ShiftLeft(uint64_t* a, int n, uint64_t amount, int most);
void ShiftRight(uint64_t* a, int n, uint64_t amount, int most);
uint64_t BitLength(const uint64_t* a, int n);

}  // namespace isosign::integer::words

#endif  // ISOSIGN_CORE_INTEGER_WORDS_H_
