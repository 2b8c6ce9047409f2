// Computes a number's residues modulo the small odd primes, in constant time.

#ifndef ISOSIGN_CORE_INTEGER_SIEVE_H_
#define ISOSIGN_CORE_INTEGER_SIEVE_H_

#include <array>
#include <cstdint>

#include "core/integer/int.h"

namespace isosign::integer {

class Sieve {
 public:
  // The sieve uses the kPrimes odd primes up to kLargestPrime.
  static constexpr int kPrimes = 64;
  static constexpr int kLargestPrime = 313;

  // Computes the residues of n, which must not be negative.
  explicit Sieve(const Int& n);

  // Returns 1 if one of the primes divides the number, and 0 if none does.
  uint64_t HasFactor() const;

  // Returns the least of the small primes that is not a square modulo the
  // number, which must be a prime that is 1 modulo 4. Returns 0 if there is
  // none, which happens for one prime in 2^64.
  Int NonResidue() const;

 private:
  // The residue modulo each small prime.
  std::array<uint64_t, kPrimes> residues_;
};

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_SIEVE_H_
