// A number's residues modulo the small odd primes, in constant time.

#ifndef ISOSIGN_CORE_INTEGER_SIEVE_H_
#define ISOSIGN_CORE_INTEGER_SIEVE_H_

#include <array>
#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

class Sieve {
 public:
  // The odd primes up to kLargestPrime.
  static constexpr int kPrimes = 64;
  static constexpr int kLargestPrime = 313;

  // The number is not negative.
  explicit Sieve(const Int& n);

  // 1 if one of the primes divides the number, and 0 if none does.
  uint64_t HasFactor() const;

  // If the number is a prime that is 1 modulo 4, this is the least of the small
  // primes that is no square modulo it. It is 0 if there is none, which happens
  // for one prime in 2^64.
  Int NonResidue() const;

 private:
  // Each is below twice its prime.
  std::array<uint64_t, kPrimes> residues_;
};

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_SIEVE_H_
