#include "core/field/field.h"

#include "core/field/divsteps.h"
#include "core/field/inverter.h"
#include "core/field/roots.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// Returns numbers below p whose limbs are empty or full, in either radix.
std::vector<Integer> Edges(const Prime& prime) {
  const Integer top = Integer(1) << (prime.bits - 1);
  std::vector<Integer> edges = {
      0, 1, 2, prime.p - 1, prime.p - 2, prime.p >> 1, top, top - 1};
  for (const int bits :
       {52, 64, prime.a, prime.bits / 52 * 52, prime.bits / 64 * 64}) {
    if (bits == 0 || bits >= prime.bits) continue;
    edges.push_back((Integer(1) << bits) - 1);
    edges.push_back(top - (Integer(1) << (bits - 1)));
  }
  return edges;
}

// Returns operands whose parts are edges, as they stand or in the Montgomery
// form of either radix, and some random ones.
std::vector<Element> Operands(const Prime& prime, uint64_t seed) {
  const std::vector<Element> parts = AskOracle(
      prime, "foreach(" + GpVector(Edges(prime)) +
                 ", e, show(e); foreach([52, 64], w,"
                 "  show(e / (2 * i^0)^(w * ceil((#binary(p) + 4) / w)))))");
  Random random(seed);
  std::vector<Element> operands;
  for (const Element& part : parts) {
    operands.push_back({part.re, part.re});
    operands.push_back({part.re, parts[random() % parts.size()].re});
    operands.push_back({parts[random() % parts.size()].re, part.re});
  }
  for (int i = 0; i < 21; ++i) operands.push_back(random.InField(prime));
  return operands;
}

class FieldTest : public ::testing::TestWithParam<const Prime*> {
 protected:
  const Prime& prime_ = *GetParam();
};

TEST_P(FieldTest, ArithmeticAgreesWithPari) {
  const std::vector<Element> xs = Operands(prime_, 1);
  const std::vector<Element> ys = Operands(prime_, 2);
  const std::vector<Element> expected =
      AskOracle(prime_, "X = " + GpVector(xs) + "; Y = " + GpVector(ys) + R"(;
      foreach([(x, y) -> x + y, (x, y) -> x - y, (x, y) -> x * y,
               (x, y) -> x^2, (x, y) -> -x, (x, y) -> x^p, (x, y) -> x^(p + 1),
               (x, y) -> inverse(x), (x, y) -> -7 * (x - y) * (x + y) + 5],
              f, for(k = 1, #X, show(f(X[k], Y[k])))))");

  for (const Backend* backend : BackendsFor(prime_)) {
    const Field field(prime_, *backend, xs.size());
    const Fp2 x(field, xs);
    const Fp2 y(field, ys);
    Fp2 inverse = x;
    Inverter().Invert({&inverse});
    std::vector<Element> results;
    for (const Fp2& result : {x + y, x - y, x * y, Square(x), -x, Conjugate(x),
                              Complex(Norm(x), Fp::Constant(field, 0)), inverse,
                              -7 * (x - y) * (x + y) + 5}) {
      for (const Element& value : result.Values()) results.push_back(value);
    }
    EXPECT_EQ(results, expected) << backend->name;
  }
}

TEST_P(FieldTest, SquaresAgreeWithPariAndHaveTheSameRootEverywhere) {
  std::vector<Element> xs = {{0, 0}, {4, 0}, {prime_.p - 4, 0}, {0, 1}, {0, 2}};
  Random random;
  while (xs.size() < 16) xs.push_back(random.InField(prime_));
  std::vector<bool> expected;
  for (const Element& answer : AskOracle(
           prime_, "foreach(" + GpVector(xs) + ", x, show(issquare(x)))")) {
    expected.push_back(answer.re == 1);
  }

  std::vector<Element> roots;
  for (const Backend* backend : BackendsFor(prime_)) {
    const Fp2 x(Field(prime_, *backend, xs.size()), xs);
    const Fp2 root = SquareRoot(x);
    EXPECT_EQ(BitsOf(IsSquare(x), xs.size()), expected) << backend->name;
    EXPECT_EQ(BitsOf(IsEqual(Square(root), x), xs.size()), expected);
    if (roots.empty()) roots = ValuesOf(root);
    EXPECT_EQ(ValuesOf(root), roots) << backend->name;
  }
}

TEST_P(FieldTest, MasksActOnEachRoundAlone) {
  constexpr size_t kSize = 19;
  Random random;
  for (const Backend* backend : BackendsFor(prime_)) {
    const Field field(prime_, *backend, kSize);
    Mask mask(field, false);
    std::vector<Element> xs, ys, chosen;
    for (size_t i = 0; i < kSize; ++i) {
      xs.push_back({i % 2, (i + 1) % 2});
      ys.push_back({});
      mask.Set(i, random() & 1);
      chosen.push_back(mask[i] ? xs[i] : ys[i]);
    }
    const Fp2 x(field, xs);
    const Fp2 result = Select(mask, x, Fp2(field, ys));
    EXPECT_EQ(ValuesOf(result), chosen) << backend->name;
    EXPECT_EQ(BitsOf(result.IsZero(), kSize), BitsOf(~mask, kSize));
    // x - x is held as a multiple of p, not as zero limbs.
    EXPECT_TRUE((-x + x).IsZero().AllVartime());
  }
}

TEST_P(FieldTest, DivisionStepsInvertEdges) {
  const std::vector<Integer> edges = Edges(prime_);
  const std::vector<Element> expected = AskOracle(
      prime_, "foreach(" + GpVector(edges) + ", e, show(inverse(e * i^0)))");
  ASSERT_EQ(expected.size(), edges.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    EXPECT_EQ(InvertModulo(edges[i], prime_.p), expected[i].re);
  }
}

TEST_P(FieldTest, EncodingRefusesAPartThatIsNotBelowP) {
  const auto reads = [&](const Element& element, size_t cut) {
    const Secret bytes = Encode(prime_, element);
    ByteReader reader(bytes.Expose().first(bytes.size() - cut));
    return ReadElement(prime_, reader) == element;
  };
  EXPECT_TRUE(reads({prime_.p - 1, 1}, 0));
  EXPECT_FALSE(reads({prime_.p - 1, 1}, 1));
  EXPECT_FALSE(reads({prime_.p, 1}, 0));
  EXPECT_FALSE(reads({1, prime_.p}, 0));
}

INSTANTIATE_TEST_SUITE_P(All, FieldTest, ::testing::ValuesIn(AllPrimes()),
                         ::testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(Theta, FieldTest, ::testing::ValuesIn(ThetaPrimes()),
                         ::testing::PrintToStringParamName());

TEST(Primes, OfTheThetaFamilyArePrimeAndNamedAfterTheirPowerOfTwo) {
  for (const Prime* prime : ThetaPrimes()) {
    EXPECT_EQ(prime->name, "p" + std::to_string(prime->a));
    EXPECT_EQ(
        AskOracle(*prime, "show(ispseudoprime(p)); show(valuation(p + 1, 2))"),
        (std::vector{Element{1}, Element{static_cast<uint64_t>(prime->a)}}));
  }
}

TEST(Primes, ArePrimeAndOfTheirStatedLength) {
  for (const Prime* prime : RealPrimes()) {
    EXPECT_EQ(prime->name, "p" + std::to_string(prime->bits));
    EXPECT_EQ(AskOracle(*prime, "show(ispseudoprime(p))"),
              std::vector{Element{1}});
  }
}

TEST(ToyField, EveryElementSquaresInvertsAndHasItsRoot) {
  const uint64_t p = kToy9.p.word[0];
  std::vector<Element> all, squares;
  for (uint64_t re = 0; re < p; ++re) {
    for (uint64_t im = 0; im < p; ++im) {
      all.push_back({re, im});
      squares.push_back({(re * re + (p - im) * im) % p, 2 * re * im % p});
    }
  }
  for (const Backend* backend : BackendsFor(kToy9)) {
    const Fp2 x(Field(kToy9, *backend, all.size()), all);
    Fp2 inverse = x;
    const Mask invertible = Inverter().Invert({&inverse});
    EXPECT_TRUE(ValuesOf(Square(x)) == squares) << backend->name;
    EXPECT_TRUE(ValuesOf(x * x) == squares);
    EXPECT_TRUE(IsEqual(Square(SquareRoot(x * x)), x * x).AllVartime());
    EXPECT_TRUE(((x * inverse - 1).IsZero() | x.IsZero()).AllVartime());
    EXPECT_TRUE(BitsOf(invertible, all.size()) ==
                BitsOf(~x.IsZero(), all.size()));
  }
}

TEST(ToyField, DivisionStepsInvertEveryResidue) {
  const uint64_t p = kToy16.p.word[0];
  for (uint64_t x = 1; x < p; ++x) {
    const Integer inverse = InvertModulo(x, p);
    ASSERT_TRUE(IsLess(inverse, p) && inverse.word[0] * x % p == 1) << x;
  }
}

TEST(Inverter, AZeroFailsItsOwnRoundOnly) {
  constexpr size_t kSize = 11;
  Random random;
  std::vector<Element> xs, ys;
  for (size_t i = 0; i < kSize; ++i) {
    xs.push_back(i == 0 || i == 9 ? Element{} : random.InField(kP434));
    ys.push_back(i == 4 ? Element{} : random.InField(kP434));
  }
  const std::vector<Element> expected =
      AskOracle(kP434, "foreach(" + GpVector(xs) + ", x, show(inverse(x)))");
  for (const Backend* backend : BackendsFor(kP434)) {
    for (const auto sharing :
         {Inverter::Sharing::kShared, Inverter::Sharing::kAlone}) {
      const Field field(kP434, *backend, kSize);
      Fp2 x(field, xs);
      Fp2 y(field, ys);
      Inverter inverter(sharing);
      const Mask invertible = inverter.Invert({&x, &y});
      EXPECT_EQ(ValuesOf(x), expected) << backend->name;
      for (size_t i = 0; i < kSize; ++i) {
        EXPECT_EQ(invertible[i], i != 0 && i != 4 && i != 9) << i;
      }
      EXPECT_EQ(inverter.elements(), 2 * kSize);
      EXPECT_EQ(inverter.inversions(),
                sharing == Inverter::Sharing::kShared ? 1 : 2 * kSize);
    }
  }
}

TEST(Integer, AgreesWithPari) {
  Random random;
  const Integer a = random.Below(kP1014.p);
  const Integer b = random.Below(kP751.p);
  const Bytes sample = random.String(kSampleSize);
  const std::vector<Element> expected =
      AskOracle(kP434, "a = " + Gp(a) + "; b = " + Gp(b) +
                           "; s = " + Gp(Integer::FromBytes(sample)) + R"(;
      foreach([a + b, b - a, a * b, a << 77, a >> 77, a % 2^130,
               (s * 3^239) >> 512], n, showInteger(n % 2^1024)))");
  EXPECT_EQ(expected, (std::vector<Element>{
                          {a + b},
                          {b - a},
                          {a * b},
                          {a << 77},
                          {a >> 77},
                          {a.LowBits(130)},
                          {SampleBelow(kP751.Order(3), sample)},
                      }));
}

}  // namespace
}  // namespace isosign::testing
