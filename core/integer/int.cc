#include "core/integer/int.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/base/check.h"
#include "core/integer/words.h"

namespace isosign::integer {
namespace {

// Reads any word of a number, without finding its sign each time.
class WordReader {
 public:
  explicit WordReader(const Int& a)
      : words_(a.data()), count_(a.words()), sign_(a.SignMask()) {}

  uint64_t operator[](int index) const {
    return index < count_ ? words_[index] : sign_;
  }

 private:
  const uint64_t* words_;
  int count_;
  uint64_t sign_;
};

// Returns the number of this width whose word i is word(i).
template <class Word>
Int FromWords(int bits, Word word) {
  Int out = Int::Undefined(bits);
  for (int i = 0, n = out.words(); i < n; ++i) out.data()[i] = word(i);
  return out;
}

// Returns a + b if `flip` is zero, and a - b if it is all ones.
Int Sum(const Int& a, const Int& b, uint64_t flip) {
  const WordReader left(a);
  const WordReader right(b);
  uint64_t carry = flip & 1;
  return FromWords(std::max(a.bits(), b.bits()) + 1, [&](int i) {
    return words::AddWithCarry(left[i], right[i] ^ flip, carry);
  });
}

}  // namespace

Int::Int(int bits, Uninitialized) : bits_(bits) {
  ISOSIGN_CHECK(bits >= 0 && bits < 64 * kMaxWords);
}

Int::Int(int64_t constant)
    : bits_(std::bit_width(
          static_cast<uint64_t>(constant < 0 ? ~constant : constant))) {
  word_[0] = constant;
}

Int Int::FromWord(uint64_t value, int bits) {
  assert(bits >= 64 || value >> bits == 0);
  return FromWords(bits, [&](int i) { return i == 0 ? value : 0; });
}

Int Int::FromInteger(const Integer& value, int bits) {
  assert(value.BitLengthVartime() <= bits);
  return FromWords(bits, [&](int i) { return value.WordAt(i); });
}

Int Int::FromBytes(ByteView little_endian) {
  Int out = FromWords(8 * little_endian.size(), [](int) { return 0; });
  for (size_t i = 0; i < little_endian.size(); ++i) {
    out.word_[i / 8] |= uint64_t{little_endian[i]} << (8 * (i % 8));
  }
  return out;
}

Integer Int::ToInteger() const {
  const WordReader reader(*this);
  Integer out;
  for (int i = 0; i < Integer::kWords; ++i) out.word[i] = reader[i];
  return out;
}

Int Int::Narrow(int bits) const {
  assert(BitLength(*this) <= static_cast<uint64_t>(bits));
  const WordReader reader(*this);
  return FromWords(bits, [&](int i) { return reader[i]; });
}

Int Int::Wrap(int bits) const {
  const WordReader reader(*this);
  return FromWords(bits | 63, [&](int i) { return reader[i]; });
}

Int Int::LowBits(int count) const {
  const WordReader reader(*this);
  Int out = FromWords(count, [&](int i) { return reader[i]; });
  out.word_[count / 64] &= (uint64_t{1} << (count % 64)) - 1;
  return out;
}

Int operator+(const Int& a, const Int& b) { return Sum(a, b, 0); }

Int operator-(const Int& a, const Int& b) { return Sum(a, b, ~uint64_t{0}); }

// The words are multiplied as unsigned numbers. A negative factor was read as
// itself plus a power of 2^64, so the other factor times that power is then
// subtracted.
Int operator*(const Int& a, const Int& b) {
  if (a.words() > b.words()) return b * a;
  Int out = Int::Undefined(a.bits() + b.bits() + 1);
  uint64_t* product = out.data();
  const int n = out.words();
  const int a_words = a.words();
  const int b_words = b.words();
  // The product has as many words as both factors together, or one fewer.
  uint64_t carry = 0;
  for (int j = 0; j < b_words; ++j) {
    product[j] = words::MultiplyAdd(a.data()[0], b.data()[j], 0, carry);
  }
  for (int i = 1; i < a_words; ++i) {
    product[i + b_words - 1] = carry;
    carry = words::AddProduct(product + i, b.data(), a.data()[i], b_words);
  }
  if (n == a_words + b_words) product[n - 1] = carry;
  words::SubtractMasked(product + a_words, b.data(), a.SignMask(), n - a_words);
  words::SubtractMasked(product + b_words, a.data(), b.SignMask(), n - b_words);
  return out;
}

// For a positive factor, a - x = ~(~a + x).
void SubtractMultiple(Int& a, uint64_t factor, const Int& b) {
  const uint64_t negative = MaskOf(factor >> 63);
  const uint64_t size = (factor ^ negative) - negative;
  const WordReader reader(b);
  uint64_t* out = a.data();
  uint64_t carry = 0;
  for (int i = 0, n = a.words(); i < n; ++i) {
    out[i] = words::MultiplyAdd(reader[i], size, out[i] ^ ~negative, carry) ^
             ~negative;
  }
}

Int operator<<(const Int& a, int count) {
  const WordReader reader(a);
  const auto word = [&](int index) { return index < 0 ? 0 : reader[index]; };
  const int bits = count % 64;
  return FromWords(a.bits() + count, [&](int i) {
    const int source = i - count / 64;
    return word(source) << bits | word(source - 1) >> 1 >> (63 - bits);
  });
}

Int operator>>(const Int& a, int count) {
  const WordReader reader(a);
  const int bits = count % 64;
  return FromWords(std::max(a.bits() - count, 0), [&](int i) {
    const int source = i + count / 64;
    return reader[source] >> bits | reader[source + 1] << 1 << (63 - bits);
  });
}

uint64_t IsZero(const Int& a) {
  uint64_t bits = 0;
  for (int i = 0; i < a.words(); ++i) bits |= a.data()[i];
  return IsZeroBit(bits);
}

Int Select(uint64_t bit, const Int& if_one, const Int& if_zero) {
  const uint64_t mask = MaskOf(bit);
  const WordReader one(if_one);
  const WordReader zero(if_zero);
  return FromWords(std::max(if_one.bits(), if_zero.bits()),
                   [&](int i) { return words::Blend(mask, one[i], zero[i]); });
}

void SwapIf(uint64_t bit, Int& a, Int& b) {
  if (a.bits() < b.bits()) a = a.Narrow(b.bits());
  if (b.bits() < a.bits()) b = b.Narrow(a.bits());
  words::SwapMasked(a.data(), b.data(), MaskOf(bit), a.words());
}

uint64_t BitLength(const Int& a) {
  const uint64_t sign = a.SignMask();
  const Int flipped =
      FromWords(a.bits(), [&](int i) { return a.data()[i] ^ sign; });
  return words::BitLength(flipped.data(), flipped.words());
}

OddPart SplitOffTwos(const Int& a) {
  // a - 1 has ones where `a` has its trailing zeros.
  const Int less = a - 1;
  const Int trailing =
      FromWords(a.bits(), [&](int i) { return less.Word(i) & ~a.Word(i); });
  OddPart part = {BitLength(trailing), a};
  words::ShiftRight(part.odd.data(), a.words(), part.twos, a.bits());
  return part;
}

// Computes the root one binary digit at a time. At bit 2k, `root` holds the
// digits so far times 2^(2k + 2).
Int SquareRoot(const Int& a) {
  Int rest = a.Narrow(a.bits() + 1);
  Int root = Int().Narrow(rest.bits());
  const int n = rest.words();
  for (int bit = a.bits() / 2 * 2; bit >= 0; bit -= 2) {
    const uint64_t one = uint64_t{1} << (bit % 64);
    uint64_t& word = root.data()[bit / 64];
    word |= one;
    const uint64_t too_large =
        MaskOf(words::SubtractMasked(rest.data(), root.data(), ~0ULL, n));
    words::AddMasked(rest.data(), root.data(), too_large, n);
    word &= ~one;
    words::ShiftRight(root.data(), n, 1, 1);
    word |= one & ~too_large;
  }
  return root.Narrow((a.bits() + 1) / 2);
}

}  // namespace isosign::integer
