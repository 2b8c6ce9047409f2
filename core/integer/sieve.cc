#include "core/integer/sieve.h"

#include <bit>

#include "core/integer/small.h"
#include "core/integer/words.h"

namespace isosign::integer {
namespace {

// A number is read in 32-bit halves of words, so that a sum of products fits a
// word.
constexpr int kHalves = 2 * Int::kMaxWords;
constexpr int kBitmapWords = Sieve::kLargestPrime / 64 + 1;

struct SmallPrime {
  SmallDivisor divisor = SmallDivisor::Vartime(1);
  // Entry i is 2^(32i) modulo the prime.
  std::array<uint16_t, kHalves> weights;
  // Bit r is set if r is a square modulo the prime.
  std::array<uint64_t, kBitmapWords> squares;
};

constexpr SmallPrime Describe(uint64_t prime) {
  SmallPrime out = {.divisor = SmallDivisor::Vartime(prime)};
  uint64_t weight = 1;
  for (uint16_t& entry : out.weights) {
    entry = weight;
    weight = (weight << 32) % prime;
  }
  for (uint64_t root = 0; root < prime; ++root) {
    const uint64_t square = root * root % prime;
    out.squares[square / 64] |= uint64_t{1} << (square % 64);
  }
  return out;
}

constexpr std::array<SmallPrime, Sieve::kPrimes> ListSmallPrimes() {
  std::array<SmallPrime, Sieve::kPrimes> primes = {};
  for (uint64_t n = 3, count = 0; count < primes.size(); n += 2) {
    uint64_t divisor = 3;
    while (n % divisor != 0) divisor += 2;
    if (divisor == n) primes[count++] = Describe(n);
  }
  return primes;
}

constexpr std::array kSmallPrimes = ListSmallPrimes();
static_assert(kSmallPrimes.back().divisor.value() == Sieve::kLargestPrime);

}  // namespace

Sieve::Sieve(const Int& n) {
  const int count = n.words();
  for (int k = 0; k < kPrimes; ++k) {
    const SmallPrime& prime = kSmallPrimes[k];
    uint64_t sum = 0;
    for (int i = 0; i < count; ++i) {
      sum += (n.data()[i] & UINT32_MAX) * prime.weights[2 * i] +
             (n.data()[i] >> 32) * prime.weights[2 * i + 1];
    }
    residues_[k] = prime.divisor.Remainder(sum);
  }
}

uint64_t Sieve::HasFactor() const {
  uint64_t found = 0;
  for (const uint64_t residue : residues_) found |= IsZeroBit(residue);
  return found;
}

// By quadratic reciprocity, q is a square modulo n if n is one modulo q.
Int Sieve::NonResidue() const {
  uint64_t least = 0;
  for (int k = kPrimes - 1; k >= 0; --k) {
    uint64_t word = 0;
    for (uint64_t i = 0; i < kBitmapWords; ++i) {
      word |=
          kSmallPrimes[k].squares[i] & MaskOf(IsZeroBit(i ^ residues_[k] / 64));
    }
    const uint64_t square = MaskOf(word >> (residues_[k] % 64) & 1);
    least = words::Blend(square, least, kSmallPrimes[k].divisor.value());
  }
  return Int::FromWord(least, std::bit_width(uint64_t{kLargestPrime}));
}

}  // namespace isosign::integer
