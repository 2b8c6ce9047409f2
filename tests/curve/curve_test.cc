#include "core/curve/curve.h"

#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

class CurveTest : public ::testing::TestWithParam<const Prime*> {
 protected:
  std::vector<int> Ells() const {
    return prime_.c > 0 ? std::vector{2, 3, 5} : std::vector{2, 3};
  }

  const Prime& prime_ = *GetParam();
};

// The formulas hold on any Montgomery curve, so these are random ones, scaled
// by random factors.
TEST_P(CurveTest, MultiplesAndInvariantsAgreeWithPari) {
  Random random;
  std::vector<Element> as = {{0}, {6}, {prime_.p - 1, prime_.p - 1}};
  std::vector<Element> xs = {{3}, {2, prime_.p - 1}, {prime_.p - 2, 1}};
  std::vector<Element> scales;
  while (as.size() < 9) {
    as.push_back(random.InField(prime_));
    xs.push_back(random.InField(prime_));
  }
  while (scales.size() < 9) scales.push_back(random.InField(prime_));
  // By^2 = f(x) with B = f(x0) holds (x0, 1), whichever twist that is.
  const std::vector<Element> expected = AskOracle(
      prime_, "A = " + GpVector(as) + "; X = " + GpVector(xs) +
                  "; L = " + (prime_.c > 0 ? "[2, 3, 5]" : "[2, 3]") + R"(;
      for(k = 1, #A, show(curve(A[k]).j));
      foreach(L, l, for(k = 1, #A,
        my(B = X[k]^3 + A[k] * X[k]^2 + X[k]);
        my(E = ellinit([0, A[k] * B, 0, B^2, 0]));
        my(P = ellmul(E, [B * X[k], B^2], l^2));
        show(if(#P == 2, P[1] / B, 0)))))");

  for (const Backend* backend : BackendsFor(prime_)) {
    const Field field(prime_, *backend, as.size());
    const Fp2 scale(field, scales);
    const Curve curve =
        Curve::WithCoefficient(Fraction{Fp2(field, as) * scale, scale});
    const Point point = {Fp2(field, xs) * Square(scale), Square(scale)};
    EXPECT_EQ(Evaluate(Coefficient(curve)), as);
    std::vector<Element> results = Evaluate(JInvariant(curve));
    for (const int ell : Ells()) {
      for (const Element& x :
           Evaluate(X(MultiplyByPower(curve, point, ell, 2)))) {
        results.push_back(x);
      }
    }
    EXPECT_EQ(results, expected) << backend->name;
  }
}

TEST_P(CurveTest, StartBasesAndLaddersAgreeWithPari) {
  Random random;
  for (const int ell : Ells()) {
    const Integer order = prime_.Order(ell);
    std::vector<Integer> ks = {0, 1, order - 1, order >> 1};
    while (ks.size() < 9) ks.push_back(random.Below(order));
    if (prime_.bits < 64) ks = AllBelow(order);

    const StoredBasis& stored =
        StoredStartBasis(Field(prime_, Fastest(prime_), 1), ell);
    // The Weil pairing has full order exactly for a basis. P + [k]Q is never
    // the identity.
    std::vector<Element> expected =
        AskOracle(prime_, "E = curve(6); B = basis(E, " + Gp(stored) +
                              "); n = " + Gp(order) +
                              "; l = " + std::to_string(ell) + R"(;
        if(ellmul(E, B[1], n) != [0] || ellmul(E, B[2], n) != [0] ||
           ellweilpairing(E, B[1], B[2], n)^(n / l) == 1, error("no basis"));
        foreach()" + GpVector(ks) +
                              ", k, show(combine(E, B, k)[1]))");

    for (const Backend* backend : BackendsFor(prime_)) {
      const Field field(prime_, *backend, ks.size());
      const Basis basis = StartBasis(field, ell);
      EXPECT_TRUE(Evaluate(X(StartKernel(field, ell, ks))) == expected)
          << backend->name << " " << ell;
      EXPECT_TRUE(Evaluate(X(Ladder(Fp2::Constant(field, 6), basis, ks,
                                    prime_.ScalarBits(ell)))) == expected)
          << backend->name << " " << ell;
      EXPECT_EQ(Evaluate(CoefficientThrough(basis))[0], Element{6});
    }
  }
}

TEST_P(CurveTest, EachConditionOfABasisIsChecked) {
  const Field field(prime_, Fastest(prime_), 1);
  const Curve curve = StartCurve(field);
  for (const int ell : Ells()) {
    SCOPED_TRACE(ell);
    const auto accepts = [&](const Point& p, const Point& q) {
      return IsTorsionBasis(curve, {p, q, p}, ell).AllVartime();
    };
    const auto [p, q, difference] = StartBasis(field, ell);
    const int other = ell == 2 ? 3 : 2;
    const Basis foreign = StartBasis(field, other);
    EXPECT_TRUE(accepts(p, q));
    EXPECT_TRUE(accepts(difference, q));
    EXPECT_EQ(accepts(q, p), ell != 2);
    EXPECT_EQ(accepts(p, difference), ell != 2);
    EXPECT_FALSE(accepts(q, q));
    EXPECT_FALSE(accepts(MultiplyByPower(curve, q, other, 1), q));
    EXPECT_FALSE(accepts(MultiplyByPower(curve, p, ell, 1), q));
    EXPECT_FALSE(accepts(p, MultiplyByPower(curve, q, ell, 1)));
    EXPECT_FALSE(accepts(foreign.p, q));
    EXPECT_FALSE(accepts(p, foreign.p));
  }
}

INSTANTIATE_TEST_SUITE_P(All, CurveTest, ::testing::ValuesIn(AllPrimes()),
                         ::testing::PrintToStringParamName());

// The k of the rule in start.h, as found by an independent computation.
TEST(StartBasis, ComesFromTheLeastAbscissas) {
  const struct {
    const Prime& prime;
    int ell, kp, kq;
  } kCases[] = {{kP764, 2, 5, 3},   {kP764, 3, 2, 3},  {kP764, 5, 2, 3},
                {kP1014, 2, 11, 1}, {kP1014, 3, 2, 3}, {kP1014, 5, 8, 4}};
  for (const auto& [prime, ell, kp, kq] : kCases) {
    const StoredBasis& basis =
        StoredStartBasis(Field(prime, Fastest(prime), 1), ell);
    EXPECT_EQ(
        AskOracle(prime, "E = curve(6); l = " + std::to_string(ell) +
                             "; n = " + Gp(prime.Order(ell)) + "; foreach([" +
                             std::to_string(kp) + "," + std::to_string(kq) +
                             R"(], k, show(
            if(l == 2, ellmul(E, point(E, k + i), (p + 1) / n),
                       ellmul(E, point(E, k * i^0), (p + 1) / (2 * n)))[1])))"),
        (std::vector{basis.p, basis.q}))
        << prime.name << " " << ell;
  }
}

}  // namespace
}  // namespace isosign::testing
