#include "core/field/integer.h"

#include "core/base/check.h"

namespace isosign {

Integer Integer::FromBytes(ByteView bytes) {
  ISOSIGN_CHECK(bytes.size() <= sizeof(word));
  Integer out;
  for (size_t i = 0; i < bytes.size(); ++i) {
    out.word[i / 8] |= uint64_t{bytes[i]} << (8 * (i % 8));
  }
  return out;
}

void Integer::ToBytes(std::span<uint8_t> out) const {
  ISOSIGN_CHECK(out.size() <= sizeof(word));
  for (size_t i = 0; i < out.size(); ++i) out[i] = word[i / 8] >> (8 * (i % 8));
}

Integer Integer::LowBits(int count) const {
  Integer out;
  for (int i = 0; 64 * i < count; ++i) {
    out.word[i] = Bits(64 * i, count - 64 * i < 64 ? count - 64 * i : 64);
  }
  return out;
}

Integer operator*(const Integer& a, const Integer& b) {
  Integer out;
  for (int i = 0; i < Integer::kWords; ++i) {
    Uint128 carry = 0;
    for (int j = 0; i + j < Integer::kWords; ++j, carry >>= 64) {
      carry += Uint128{a.word[i]} * b.word[j] + out.word[i + j];
      out.word[i + j] = static_cast<uint64_t>(carry);
    }
  }
  return out;
}

uint64_t IsEqual(const Integer& a, const Integer& b) {
  uint64_t difference = 0;
  for (int i = 0; i < Integer::kWords; ++i) difference |= a.word[i] ^ b.word[i];
  return IsZeroBit(difference);
}

Integer Select(uint64_t bit, const Integer& if_one, const Integer& if_zero) {
  const uint64_t mask = MaskOf(bit);
  Integer out;
  for (int i = 0; i < Integer::kWords; ++i) {
    out.word[i] = (if_one.word[i] & mask) | (if_zero.word[i] & ~mask);
  }
  return out;
}

Integer SubtractIfAtLeast(const Integer& a, const Integer& m) {
  Integer difference = a;
  const uint64_t borrow = SubtractFrom(difference, m);
  return Select(borrow, a, difference);
}

Integer SampleBelow(const Integer& bound, ByteView random) {
  ISOSIGN_CHECK(random.size() == kSampleSize &&
                bound.BitLengthVartime() <= 384);
  return (Integer::FromBytes(random) * bound) >> (8 * kSampleSize);
}

}  // namespace isosign
