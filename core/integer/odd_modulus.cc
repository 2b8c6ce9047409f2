#include "core/integer/odd_modulus.h"

#include <algorithm>
#include <array>

#include "core/integer/words.h"

namespace isosign::integer {
namespace {

constexpr int kWindowBits = 4;
constexpr uint64_t kWindowValues = 1 << kWindowBits;

}  // namespace

OddModulus::OddModulus(const Divisor& modulus)
    : value_(modulus.value()),
      negated_inverse_(0 - InverseOfWord(value_.Word(0))),
      r_squared_(modulus.Remainder(Int(1) << (128 * value_.words()))) {}

// The modulus is below R/2, because its words also hold a sign. So the running
// sum, which stays below twice the modulus, fits in those words.
void OddModulus::MontgomeryProduct(uint64_t* out, const uint64_t* a,
                                   const uint64_t* b) const {
  const int n = value_.words();
  const uint64_t* m = value_.data();
  uint64_t sum[Int::kMaxWords];
  for (int i = 0; i < n; ++i) {
    const auto kept = [&](int j) { return i > 0 ? sum[j] : 0; };
    Uint128 product = Uint128{a[i]} * b[0] + kept(0);
    const uint64_t q = static_cast<uint64_t>(product) * negated_inverse_;
    Uint128 reduced = Uint128{q} * m[0] + static_cast<uint64_t>(product);
    for (int j = 1; j < n; ++j) {
      product = Uint128{a[i]} * b[j] + kept(j) + (product >> 64);
      reduced =
          Uint128{q} * m[j] + static_cast<uint64_t>(product) + (reduced >> 64);
      sum[j - 1] = static_cast<uint64_t>(reduced);
    }
    sum[n - 1] = static_cast<uint64_t>((product >> 64) + (reduced >> 64));
  }
  Uint128 difference = 1;
  for (int j = 0; j < n; ++j, difference >>= 64) {
    difference += Uint128{sum[j]} + ~m[j];
    out[j] = static_cast<uint64_t>(difference);
  }
  const uint64_t at_least = MaskOf(static_cast<uint64_t>(difference));
  for (int j = 0; j < n; ++j) out[j] = words::Blend(at_least, out[j], sum[j]);
}

Int OddModulus::Multiply(const Int& a, const Int& b) const {
  Int out = a.Narrow(value_.bits());
  MontgomeryProduct(out.data(), out.data(), b.Narrow(value_.bits()).data());
  MontgomeryProduct(out.data(), out.data(), r_squared_.data());
  return out;
}

// By fixed windows. Every window reads the whole table.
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
