// Tests the candidates of a search for primality, and writes primes as sums of
// two squares.
//
// A candidate goes through cheap tests before any modular exponentiation.
// Timing shows which test rejected it, and nothing else. The answers are meant
// for random candidates above Sieve::kLargestPrime; all smaller numbers are
// rejected.

#ifndef ISOSIGN_CORE_INTEGER_PRIMES_H_
#define ISOSIGN_CORE_INTEGER_PRIMES_H_

#include <optional>

#include "core/integer/gaussian.h"
#include "core/integer/limits.h"

namespace isosign::integer {

// Returns whether n is a probable prime, by the Miller-Rabin test with fixed
// bases.
bool IsProbablePrime(const Int& n);

// Returns a square root of -1 modulo n if n is a prime that is 1 modulo 4, and
// nullopt if a test rejects n. Finding a root is itself a strong test of
// primality.
std::optional<Int> FindRootOfMinusOne(const Int& n);

// Returns x + yi with x² + y² = n and 0 ≤ x ≤ y, given a square root of -1
// modulo n. This is Cornacchia's algorithm, in constant time. Returns nullopt
// if it exceeds its count of iterations.
std::optional<Gaussian> SumOfTwoSquares(const Int& n, const Int& root,
                                        const Limits& limits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_PRIMES_H_
