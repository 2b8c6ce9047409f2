#include "core/integer/odd_modulus.h"

#include <algorithm>
#include <array>
#include <utility>

#include "asm/unroll.h"
#include "core/integer/words.h"

namespace isosign::integer {
namespace {

constexpr int kWindowBits = 4;
constexpr uint64_t kWindowValues = 1 << kWindowBits;

// Computes a·b/R modulo m, for numbers of n words and R = 2^(64n). m is below
// R/2, because its words also hold a sign. So the running sum, which stays
// below 2m, fits in n words. Searches spend most of their time here, so each
// length has its own unrolled copy.
template <int n>
void ProductOfLength(uint64_t* out, const uint64_t* a, const uint64_t* b,
                     const uint64_t* m, uint64_t negated_inverse) {
  uint64_t sum[n] = {};
  for (int i = 0; i < n; ++i) {
    uint64_t product_carry = 0;
    uint64_t reduction_carry = 0;
    const uint64_t low = words::MultiplyAdd(a[i], b[0], sum[0], product_carry);
    const uint64_t q = low * negated_inverse;
    words::MultiplyAdd(q, m[0], low, reduction_carry);
    ISOSIGN_UNROLL
    for (int j = 1; j < n; ++j) {
      sum[j - 1] = words::MultiplyAdd(
          q, m[j], words::MultiplyAdd(a[i], b[j], sum[j], product_carry),
          reduction_carry);
    }
    sum[n - 1] = product_carry + reduction_carry;
  }
  uint64_t difference[n];
  uint64_t carry = 1;
  ISOSIGN_UNROLL
  for (int j = 0; j < n; ++j) {
    difference[j] = words::AddWithCarry(sum[j], ~m[j], carry);
  }
  const uint64_t at_least = MaskOf(carry);
  ISOSIGN_UNROLL
  for (int j = 0; j < n; ++j) {
    out[j] = words::Blend(at_least, Opaque(difference[j]), sum[j]);
  }
}

template <size_t... kIndex>
constexpr auto ListProducts(std::index_sequence<kIndex...>) {
  return std::array{ProductOfLength<kIndex + 1>...};
}

// ProductOfLength for each supported number of words. The limit is that R² must
// fit in an Int.
constexpr std::array kProducts =
    ListProducts(std::make_index_sequence<Int::kMaxWords / 2 - 1>());

}  // namespace

OddModulus::OddModulus(const Divisor& modulus)
    : value_(modulus.value()),
      negated_inverse_(0 - InverseOfWord(value_.Word(0))),
      r_squared_(modulus.Remainder(Int(1) << (128 * value_.words()))) {}

void OddModulus::MontgomeryProduct(uint64_t* out, const uint64_t* a,
                                   const uint64_t* b) const {
  kProducts[value_.words() - 1](out, a, b, value_.data(), negated_inverse_);
}

Int OddModulus::Multiply(const Int& a, const Int& b) const {
  Int out = a.Narrow(value_.bits());
  MontgomeryProduct(out.data(), out.data(), b.Narrow(value_.bits()).data());
  MontgomeryProduct(out.data(), out.data(), r_squared_.data());
  return out;
}

// Uses fixed windows. Every window reads the whole table, so that no address
// depends on the exponent.
Int OddModulus::Power(const Int& base, const Int& exponent) const {
  const int n = value_.words();
  const Int one = Int(1).Narrow(value_.bits());
  std::array<std::array<uint64_t, Int::kMaxWords>, kWindowValues> powers;
  MontgomeryProduct(powers[0].data(), one.data(), r_squared_.data());
  MontgomeryProduct(powers[1].data(), base.Narrow(value_.bits()).data(),
                    r_squared_.data());
  for (uint64_t k = 2; k < kWindowValues; ++k) {
    MontgomeryProduct(powers[k].data(), powers[k - 1].data(), powers[1].data());
  }

  Int result = one;
  std::copy_n(powers[0].data(), n, result.data());
  for (int at = exponent.bits() / kWindowBits * kWindowBits; at >= 0;
       at -= kWindowBits) {
    for (int i = 0; i < kWindowBits; ++i) {
      MontgomeryProduct(result.data(), result.data(), result.data());
    }
    const uint64_t window = (exponent.Word(at / 64) >> at % 64) % kWindowValues;
    uint64_t masks[kWindowValues];
    for (uint64_t k = 0; k < kWindowValues; ++k) {
      masks[k] = MaskOf(IsZeroBit(k ^ window));
    }
    uint64_t factor[Int::kMaxWords];
    for (int j = 0; j < n; ++j) {
      uint64_t word = 0;
      for (uint64_t k = 0; k < kWindowValues; ++k) {
        word |= powers[k][j] & masks[k];
      }
      factor[j] = word;
    }
    MontgomeryProduct(result.data(), result.data(), factor);
  }
  MontgomeryProduct(result.data(), result.data(), one.data());
  return result;
}

}  // namespace isosign::integer
