// The ladders of the theta family against PARI's ellmul.

#include "core/curve/multiples.h"

#include <vector>

#include "core/curve/ladder.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// A random curve with a basis of its 2^f-torsion, and a script that defines
// them for PARI as E and B.
struct Sample {
  explicit Sample(const Prime& prime) {
    const std::vector<Element> v =
        AskOracle(prime,
                  "E = randomCurve(); B = basisOfOrder(E, valuation(p + 1, 2));"
                  "show(E.a2); show(B[1][1]); show(B[2][1]);"
                  "show(ellsub(E, B[1], B[2])[1])");
    a = v.at(0);
    basis = {v.at(1), v.at(2), v.at(3)};
    script = "E = curve(" + Gp(a) + "); B = basis(E, " + Gp(basis) + "); ";
  }

  Element a;
  StoredBasis basis;
  std::string script;
};

// The identity has the x-coordinate 0 here, as it has in Evaluate.
void ExpectCombinations(const Prime& prime, const std::vector<Integer>& m,
                        const std::vector<Integer>& n, int bits) {
  const Sample sample(prime);
  const std::vector<Element> expected = AskOracle(
      prime, sample.script + "m = " + GpVector(m) + "; n = " + GpVector(n) +
                 "; for(k = 1, #m, show(elladd(E, ellmul(E, B[1], m[k]),"
                 "ellmul(E, B[2], n[k]))[1]))");
  for (const Backend* backend : BackendsFor(prime)) {
    const Field field(prime, *backend, m.size());
    Inverter inverter;
    Mask sound(field, true);
    const Point sum = Combiner(inverter, Fp2::Broadcast(field, sample.a),
                               Basis::Broadcast(field, sample.basis), sound)
                          .Combine(m, n, bits);
    EXPECT_TRUE((sound & ~(sum.x.IsZero() & sum.z.IsZero())).AllVartime());
    EXPECT_EQ(Evaluate(X(sum)), expected) << backend->name;
  }
}

TEST(Combiner, EveryPairOfShortScalarsAgreesWithPari) {
  std::vector<Integer> m, n;
  for (uint64_t k = 0; k < 1024; ++k) {
    m.emplace_back(k % 32);
    n.emplace_back(k / 32);
  }
  ExpectCombinations(kToyTheta44, m, n, 5);
}

class MultiplesTest : public ::testing::TestWithParam<const Prime*> {
 protected:
  const Prime& prime_ = *GetParam();
};

TEST_P(MultiplesTest, CombinationsAgreeWithPari) {
  const Integer order = prime_.Order(2);
  Random random;
  std::vector<Integer> m = {0, order - 1, order >> 1, 1};
  std::vector<Integer> n = {0, order - 1, 0, order >> 1};
  for (const Integer& k : random.ManyBelow(order, 5)) m.push_back(k);
  for (const Integer& k : random.ManyBelow(order, 5)) n.push_back(k);
  ExpectCombinations(prime_, m, n, prime_.a);
}

TEST_P(MultiplesTest, LaddersAndDoublingsAgreeWithPari) {
  const Sample sample(prime_);
  const Integer k = Random().Below(prime_.Order(2));
  const std::vector<Element> expected = AskOracle(
      prime_, sample.script + "show(combine(E, B, " + Gp(k) + R"()[1]);
      show(combine(E, B, 1)[1]);
      foreach([1, 3, 17, 27, 2^7, 2^7, 2^7 - 1], k, show(ellmul(E, B[1], k)[1])))");
  for (const Backend* backend : BackendsFor(prime_)) {
    const Field field(prime_, *backend, 1);
    const Fp2 a = Fp2::Broadcast(field, sample.a);
    const Curve curve = Curve::WithCoefficient(a);
    const Basis b = Basis::Broadcast(field, sample.basis);
    const WithNeighbor pair =
        DoubleWithNeighbor(A24(a), b.p.x, WithNeighbor::Start(b.p.x), 7);
    std::vector<Element> results;
    for (const Point& point :
         {Ladder(a, b, {&k, 1}, prime_.a), Add(b.p, b.q, b.difference),
          MultiplyByConstant(curve, b.p, 1), MultiplyByConstant(curve, b.p, 3),
          MultiplyByConstant(curve, b.p, 17),
          MultiplyByConstant(curve, b.p, 27), DoubleAffine(A24(a), b.p, 7),
          pair.multiple, pair.neighbor}) {
      results.push_back(Evaluate(X(point))[0]);
    }
    EXPECT_EQ(results, expected) << backend->name;
  }
}

INSTANTIATE_TEST_SUITE_P(Toy, MultiplesTest, ::testing::Values(&kToyTheta44),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Heavy, MultiplesTest,
                         ::testing::ValuesIn(ThetaPrimes()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
