// The sieve, the tests of primality and Cornacchia's algorithm, against GMP.

#include "core/integer/primes.h"

#include "core/integer/sieve.h"
#include "tests/integer/gmp_testing.h"

namespace isosign::testing {
namespace {

using integer::FindRootOfMinusOne;
using integer::IsProbablePrime;
using integer::Sieve;

bool IsPrime(const mpz_class& n) {
  return mpz_probab_prime_p(n.get_mpz_t(), 30) != 0;
}

// The first prime from n on that is 1 modulo 4.
mpz_class NextSplitPrime(mpz_class n) {
  do {
    mpz_nextprime(n.get_mpz_t(), n.get_mpz_t());
  } while (n % 4 != 1);
  return n;
}

TEST(Sieve, FindsExactlyTheSmallOddFactors) {
  mpz_class primorial;
  mpz_primorial_ui(primorial.get_mpz_t(), Sieve::kLargestPrime);
  const mpz_class large = PowerOfTwo(1279) - 1;
  for (int factor = 1; factor < 400; ++factor) {
    for (const mpz_class& n : {mpz_class(factor), mpz_class(factor * large)}) {
      EXPECT_EQ(Sieve(ToInt(n)).HasFactor(), gcd(n, primorial / 2) != 1) << n;
    }
  }
}

TEST(Sieve, FindsTheLeastOddNonResidue) {
  Numbers numbers;
  for (int round = 0; round < 300; ++round) {
    const mpz_class prime = NextSplitPrime(numbers.Uniform(100));
    mpz_class least = 3;
    while (mpz_kronecker(least.get_mpz_t(), prime.get_mpz_t()) != -1) {
      mpz_nextprime(least.get_mpz_t(), least.get_mpz_t());
    }
    EXPECT_EQ(ToGmp(Sieve(ToInt(prime)).NonResidue()), least) << prime;
  }
}

TEST(Primes, AreThoseThatGmpFindsInARange) {
  Numbers numbers;
  for (const mpz_class& start : {mpz_class(-4), mpz_class(PowerOfTwo(63) - 300),
                                 numbers.Uniform(170), numbers.Uniform(342)}) {
    int primes = 0;
    for (mpz_class n = start; n < start + 1500; ++n) {
      const bool prime = n > Sieve::kLargestPrime && IsPrime(n);
      primes += prime ? 1 : 0;
      const integer::Int wide = ToInt(n, Length(n) + 40);
      EXPECT_EQ(IsProbablePrime(wide), prime) << n;
      EXPECT_EQ(FindRootOfMinusOne(wide).has_value(), prime && n % 4 == 1) << n;
    }
    EXPECT_GT(primes, 0);
  }
}

TEST(Primes, WithManyTwosBelowThemAreFound) {
  EXPECT_TRUE(IsProbablePrime(ToInt(3 * PowerOfTwo(189) + 1)));
  EXPECT_TRUE(FindRootOfMinusOne(ToInt(3 * PowerOfTwo(189) + 1)));
}

TEST(Primes, DoNotIncludePseudoprimesThatPassTheSieve) {
  // A Carmichael number, a Fermat number, and the square of a Wieferich prime.
  for (const mpz_class& n :
       {mpz_class(mpz_class(331) * 661 * 991), mpz_class(PowerOfTwo(128) + 1),
        mpz_class(1093 * 1093)}) {
    EXPECT_FALSE(Sieve(ToInt(n)).HasFactor());
    EXPECT_FALSE(IsProbablePrime(ToInt(n))) << n;
  }
}

TEST(SumOfTwoSquares, GivesTheOrderedSquaresOfAPrime) {
  Numbers numbers;
  for (const int bits : {10, 62, 64, 128, 200, 342, 686}) {
    for (int round = 0; round < 4; ++round) {
      const mpz_class prime = NextSplitPrime(numbers.Uniform(bits) + 320);
      const integer::Int n = ToInt(prime, bits + 1);
      const auto sum =
          SumOfTwoSquares(n, FindRootOfMinusOne(n).value(), integer::Limits());
      ASSERT_TRUE(sum) << prime;
      const mpz_class x = ToGmp(sum->re);
      const mpz_class y = ToGmp(sum->im);
      EXPECT_EQ(x * x + y * y, prime);
      EXPECT_TRUE(0 <= x && x <= y);
    }
  }
}

}  // namespace
}  // namespace isosign::testing
