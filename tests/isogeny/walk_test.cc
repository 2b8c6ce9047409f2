#include "core/isogeny/walk.h"

#include <functional>

#include "core/curve/start.h"
#include "core/isogeny/strategy.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// Walks from E0 with the kernels P + [k]Q. Vélu's models are not ours, so the
// comparison is of j and of the carried point's Weber function.
void ExpectWalksAgreeWithPari(const Prime& prime, int ell,
                              const std::vector<Integer>& ks) {
  SCOPED_TRACE(ell);
  const int other = ell == 2 ? 3 : 2;
  const Field one(prime, Fastest(prime), 1);
  const std::vector<Element> expected = AskOracle(
      prime, "E = curve(6); B = basis(E, " + Gp(StoredStartBasis(one, ell)) +
                 "); T = point(E, " + Gp(StoredStartBasis(one, other).p) +
                 "); W = [walk(E, combine(E, B, k), " + std::to_string(ell) +
                 ", " + std::to_string(prime.Exponent(ell)) + ", [T]) | k <- " +
                 GpVector(ks) + R"(];
      foreach(W, w, show(w[1].j));
      foreach(W, w, show(weberOf(w[1], w[2][1][1]))))");

  const auto check = [&](const Backend* backend, StepForm form) {
    const Field field(prime, *backend, ks.size());
    const Isogeny phi = Walk(StartCurve(field), StartKernel(field, ell, ks),
                             ell, {StartBasis(field, other).p}, form);
    EXPECT_TRUE(phi.valid.AllVartime());
    std::vector<Element> results = Evaluate(JInvariant(phi.codomain));
    // b2 = 4A, c4 = 16(A² - 3), c6 = 32A(9 - 2A²) and Δ = 16(A² - 4).
    const Fp2 a(field, Evaluate(Coefficient(phi.codomain)));
    const Fp2 x(field, Evaluate(X(phi.images[0])));
    for (const Element& weber : Evaluate(
             {32 * (3 * x + a) * (Square(a) - 3) * a * (-2 * Square(a) + 9),
              3 * (Square(a) - 4)})) {
      results.push_back(weber);
    }
    EXPECT_TRUE(results == expected) << backend->name;
  };
  for (const Backend* backend : BackendsFor(prime)) {
    check(backend, StepForm::kProjective);
    if (ell == 2) check(backend, StepForm::kAffine);
  }
}

class WalkTest : public ::testing::TestWithParam<const Prime*> {};
using ToyWalkTest = WalkTest;
using HeavyWalkTest = WalkTest;

TEST_P(ToyWalkTest, EveryKernelAgreesWithPari) {
  const Prime& prime = *GetParam();
  for (const int ell : {2, 3, 5}) {
    if (prime.Exponent(ell) == 0) continue;
    ExpectWalksAgreeWithPari(prime, ell, AllBelow(prime.Order(ell)));
  }
}

TEST_P(HeavyWalkTest, ARandomKernelAgreesWithPari) {
  const Prime& prime = *GetParam();
  for (const int ell : {2, 3, 5}) {
    if (prime.Exponent(ell) == 0) continue;
    ExpectWalksAgreeWithPari(prime, ell, {Random().Below(prime.Order(ell))});
  }
}

TEST_P(WalkTest, RefusesKernelsOfAnyOtherOrder) {
  const Prime& prime = *GetParam();
  const Field field(prime, Fastest(prime), 1);
  const Curve curve = StartCurve(field);
  const Fp2 zero = Fp2::Constant(field, 0);
  const Fp2 one = Fp2::Constant(field, 1);
  for (const int ell : {2, 3, 5}) {
    if (prime.Exponent(ell) == 0) continue;
    SCOPED_TRACE(ell);
    const auto accepts = [&](const Point& kernel) {
      return Walk(curve, kernel, ell).valid.AllVartime();
    };
    const Basis basis = StartBasis(field, ell);
    EXPECT_TRUE(accepts(basis.p));
    EXPECT_EQ(accepts(basis.q), ell != 2);  // Above (0, 0).
    EXPECT_FALSE(accepts(MultiplyByPower(curve, basis.p, ell, 1)));
    EXPECT_FALSE(accepts(StartBasis(field, ell == 2 ? 3 : 2).p));
    EXPECT_FALSE(accepts({one, zero}));
    EXPECT_FALSE(accepts({zero, one}));
    EXPECT_FALSE(accepts({zero, zero}));
  }
}

// Each zero below meets the inversion that the affine steps share.
TEST_P(WalkTest, ABadKernelHarmsNoNeighbourOfAnAffineWalk) {
  const Prime& prime = *GetParam();
  constexpr size_t kSize = 11;
  const Field field(prime, Fastest(prime), kSize);
  const Point good =
      StartKernel(field, 2, Random().ManyBelow(prime.Order(2), kSize));
  const std::vector<Element> expected = Evaluate(Coefficient(
      Walk(StartCurve(field), good, 2, {}, StepForm::kProjective).codomain));
  Mask bad(field, false);
  bad.Set(3, 1);
  const Fp2 zero = Fp2::Constant(field, 0);
  for (const Point& kernel : {Point{zero, zero}, Point{zero + 1, zero},
                              MultiplyByPower(StartCurve(field), good, 2, 2)}) {
    const Isogeny phi = Walk(StartCurve(field), Select(bad, kernel, good), 2,
                             {}, StepForm::kAffine);
    EXPECT_EQ(BitsOf(phi.valid, kSize), BitsOf(~bad, kSize));
    std::vector<Element> results = Evaluate(Coefficient(phi.codomain));
    results[3] = expected[3];
    EXPECT_EQ(results, expected);
  }
}

INSTANTIATE_TEST_SUITE_P(All, WalkTest, ::testing::ValuesIn(AllPrimes()),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, ToyWalkTest, ::testing::ValuesIn(ToyPrimes()),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, HeavyWalkTest, ::testing::ValuesIn(RealPrimes()),
                         ::testing::PrintToStringParamName());

// The smooth points of a singular curve form a group with points of order 3^b,
// on which the formulas run without complaint.
TEST(Walk, RefusesASingularCurve) {
  std::vector<Element> xs;
  for (const Integer& x : AllBelow(kToy9.p)) xs.push_back({x});
  const Field field(kToy9, Portable(), xs.size());
  const Point points = Point::Affine(Fp2(field, xs));
  for (const int a : {2, -2}) {
    const Curve curve = Curve::WithCoefficient(Fp2::Constant(field, a));
    ASSERT_TRUE(HasPrimeOrder(curve, Base(curve, points, 3), 3).AnyVartime());
    EXPECT_FALSE(Walk(curve, points, 3).valid.AnyVartime());
  }
}

TEST(Strategy, IsTheCheapestOfAllTrees) {
  constexpr double kMultiply = 11;
  constexpr double kEvaluate = 6;
  const std::function<double(int)> cheapest = [&](int n) {
    double best = n == 1 ? 0 : 1e9;
    for (int m = 1; m < n; ++m) {
      best = std::min(best, cheapest(m) + cheapest(n - m) + m * kMultiply +
                                (n - m) * kEvaluate);
    }
    return best;
  };
  for (int n = 1; n <= 11; ++n) {
    EXPECT_EQ(OptimalStrategy(n, kMultiply, kEvaluate).cost, cheapest(n));
  }
}

TEST(Strategy, FollowsTheCosts) {
  // With free evaluations it keeps every multiple; with free multiplications,
  // none.
  EXPECT_EQ(OptimalStrategy(20, 1, 0).cost, 19);
  EXPECT_EQ(OptimalStrategy(20, 1, 0).depth, 20);
  EXPECT_EQ(OptimalStrategy(20, 0, 1).cost, 19);
  EXPECT_EQ(OptimalStrategy(20, 0, 1).depth, 2);
}

}  // namespace
}  // namespace isosign::testing
