// The reductions' counts at their worst cases, and beyond their limits. The
// tests of the ideals compare their results with PARI's.

#include <optional>
#include <tuple>
#include <utility>

#include "core/integer/form.h"
#include "core/integer/minkowski.h"
#include "tests/integer/gmp_testing.h"

namespace isosign::testing {
namespace {

using integer::Divisor;
using integer::Form;
using integer::Gaussian;
using integer::Int;
using integer::Limits;

TEST(SolveCongruence, SpansTheKernelOverTheIntegers) {
  Numbers numbers;
  for (int round = 0; round < 40; ++round) {
    const mpz_class n = numbers.Uniform(130) + 2;
    const mpz_class a = numbers.Uniform(130) % n;
    const mpz_class b = round == 0 ? mpz_class(0) : numbers.Uniform(130) % n;
    const auto kernel = SolveCongruence(
        ToInt(a), ToInt(b), Divisor(ToInt(n, 131)), "steps", Limits());
    ASSERT_TRUE(kernel);
    const auto value = [&](const integer::Pair<Int>& p) -> mpz_class {
      return ToGmp(p.x) * a + ToGmp(p.y) * b;
    };
    const auto& [v, w] = kernel->basis;
    EXPECT_EQ(abs(value(kernel->bezout)), gcd(a, b));
    EXPECT_EQ(value(v), 0);
    EXPECT_EQ(value(w) % n, 0);
    EXPECT_EQ(abs(ToGmp(v.x * w.y - v.y * w.x)), n);
  }
}

// Euclid's algorithm with rounding is slowest on Pell's numbers, where every
// quotient is 2.
TEST(Reduce, HasStepsEnoughForTheSlowestIntegers) {
  for (mpz_class a = 1, b = 1; Length(b) < 600;
       a = std::exchange(b, mpz_class(2 * b + a))) {
    if (Length(b) % 50 > 1) continue;
    const Int x = ToInt(a);
    const Int y = ToInt(b);
    const auto reduced =
        Reduce(Form<Int>{x * x, (x * y) << 1, y * y}, 0, "steps", Limits());
    ASSERT_TRUE(reduced) << b;
    EXPECT_EQ(ToGmp(reduced->form.a), 0);
    EXPECT_EQ(ToGmp(reduced->form.c), 1);
  }
}

TEST(Reduce, GivesNothingIfItsStepsRunOut) {
  Numbers numbers;
  const Gaussian x = {ToInt(numbers.Uniform(200)), ToInt(numbers.Uniform(200))};
  const Gaussian y = {ToInt(numbers.Uniform(200)), ToInt(numbers.Uniform(200))};
  const Form<Gaussian> form = {Norm(x), (Conjugate(x) * y) << 1, Norm(y)};
  EXPECT_TRUE(Reduce(form, 0, "steps", Limits()));
  EXPECT_FALSE(Reduce(form, 300, "steps", Limits()));
}

TEST(Reduce, GivesNothingIfAQuotientIsTooLong) {
  const auto reduces = [](int quotient_bits) {
    const Int q = Int(1) << (quotient_bits - 1);
    return Reduce(Form<Int>{1, q << 1, q * q + 1}, 0, "steps", Limits())
        .has_value();
  };
  EXPECT_TRUE(reduces(Divisor::kShortBits));
  EXPECT_FALSE(reduces(Divisor::kShortBits + 1));
}

// Every pair of these vectors is reduced, yet their sum is far shorter.
TEST(ReduceMinkowski, FindsASumThatNoPairShows) {
  for (const auto& [diagonal, other, least] :
       {std::tuple(301, -100, 4), std::tuple(301, 100, 301)}) {
    integer::Matrix4 gram;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) gram[i][j] = i == j ? diagonal : other;
    }
    const auto reduced = ReduceMinkowski(gram, 0, Limits());
    ASSERT_TRUE(reduced);
    EXPECT_EQ(ToGmp(reduced->gram[0][0]), least);
  }
}

TEST(Limits, ASearchEndsAtItsCapAndAWidthIsKept) {
  const Limits limits;
  int trials = 0;
  const auto fifth = [&] {
    return ++trials == 5 ? std::optional(1) : std::nullopt;
  };
  EXPECT_TRUE(limits.Search("trials", 5, fifth));
  trials = 0;
  EXPECT_FALSE(limits.Search("trials", 4, fifth));
  EXPECT_EQ(trials, 4);

  Int value = Int(255).Narrow(100);
  EXPECT_FALSE(limits.Narrow("bits", value, 7));
  EXPECT_TRUE(limits.Narrow("bits", value, 8));
  EXPECT_EQ(value.bits(), 8);
}

}  // namespace
}  // namespace isosign::testing
