// Tests of a search's candidates for primality, and primes as sums of squares.
//
// A candidate meets cheap tests before a modular power. Timing shows which test
// rejected it, and nothing else. The answers are meant for random candidates
// above Sieve::kLargestPrime; all smaller ones are rejected.

#ifndef ISOSIGN_CORE_INTEGER_PRIMES_H_
#define ISOSIGN_CORE_INTEGER_PRIMES_H_

#include <optional>

#include "core/integer/gaussian.h"
#include "core/integer/limits.h"

namespace isosign::integer {

// Whether n is a prime, by Miller and Rabin's test with fixed bases.
bool IsProbablePrime(const Int& n);

// A square root of -1 modulo n, if n is a prime that is 1 modulo 4. Finding one
// is itself a strong test of primality.
std::optional<Int> FindRootOfMinusOne(const Int& n);

// x + yi with x² + y² = n and 0 ≤ x ≤ y, from a square root of -1 modulo n.
// This is Cornacchia's algorithm, in constant time.
std::optional<Gaussian> SumOfTwoSquares(const Int& n, const Int& root,
                                        const Limits& limits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_PRIMES_H_
