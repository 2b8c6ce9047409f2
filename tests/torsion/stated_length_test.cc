// Walks, bases, pairings and logarithms of less than the full length, in both
// families of primes.

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/curve/start.h"
#include "core/field/theta_primes.h"
#include "core/isogeny/walk.h"
#include "core/torsion/logarithm.h"
#include "core/torsion/scaled_coordinates.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

struct Case {
  const Prime* prime;
  int ell;
};

class StatedLengthTest : public ::testing::TestWithParam<Case> {
 protected:
  // Defines the start curve and its basis for PARI, as E and B.
  std::string Start() const {
    return absl::StrCat("E = curve(", prime_.StartCoefficient(),
                        "); B = basis(E, ", Gp(StoredStartBasis(field_, ell_)),
                        "); l = ", ell_, "; e = ", full_, "; ");
  }

  const Prime& prime_ = *GetParam().prime;
  const int ell_ = GetParam().ell;
  const int full_ = prime_.Exponent(ell_);
  const Field field_{prime_, Emulated(), 1};
  const Curve curve_ = StartCurve(field_);
};

TEST_P(StatedLengthTest, WalksAgreeWithPari) {
  const std::vector<Element> expected = AskOracle(
      prime_, Start() +
                  "for(n = 2, e, show(walk(E, ellmul(E, B[1], l^(e - n)),"
                  "l, n)[1].j))");
  for (int n = 2; n <= full_; ++n) {
    const Point kernel =
        MultiplyByPower(curve_, StartBasis(field_, ell_).p, ell_, full_ - n);
    const Isogeny phi = WalkOfDegree(curve_, kernel, PrimePower{ell_, n});
    EXPECT_TRUE(phi.valid.AllVartime()) << n;
    EXPECT_EQ(Evaluate(JInvariant(phi.codomain))[0], expected.at(n - 2)) << n;
    if (n == full_) continue;
    EXPECT_FALSE(WalkOfDegree(curve_, kernel, PrimePower{ell_, n + 1}).valid[0])
        << n;
  }
}

TEST_P(StatedLengthTest, ABasisHasOneLength) {
  for (int n = 1; n <= full_; ++n) {
    std::vector<Point> points = StartBasis(field_, ell_).Points();
    for (Point& point : points) {
      point = MultiplyByPower(curve_, point, ell_, full_ - n);
    }
    for (int stated = 1; stated <= full_; ++stated) {
      EXPECT_EQ(IsBasisOfOrder(curve_, Basis::FromPoints(points),
                               PrimePower{ell_, stated})[0],
                stated == n);
    }
  }
}

TEST_P(StatedLengthTest, ClearingTheCofactorAgreesWithPari) {
  const std::vector<Element> expected = AskOracle(
      prime_, Start() +
                  "P = random(E); show(P[1]);"
                  "for(n = 1, e, show(ellmul(E, P, (p + 1) / l^n)[1]))");
  const Point point = Point::Affine(Fp2::Broadcast(field_, expected.at(0)));
  for (int n = 1; n <= full_; ++n) {
    EXPECT_EQ(Evaluate(X(ClearToOrder(curve_, point, PrimePower{ell_, n})))[0],
              expected.at(n));
  }
}

// The start basis has the logarithm 1, so nothing is scaled.
TEST_P(StatedLengthTest, CoordinatesComeBackFromPairings) {
  const Fp2 a = Fp2::Constant(field_, prime_.StartCoefficient());
  Inverter inverter;
  const SignedBasis basis = Lift(inverter, a, StartBasis(field_, ell_));
  const auto gp = [](const SignedPoint& point) {
    return GpVector(std::vector{ValuesOf(point.x)[0], ValuesOf(point.y)[0]});
  };
  const std::vector<Element> asked = AskOracle(
      prime_, Start() + "P = " + gp(basis[0]) + "; Q = " + gp(basis[1]) + R"(;
      for(n = 1, e,
        my(x = (l * random(l^n) + 1) % l^n, y = random(l^n),
           R = ellmul(E, elladd(E, ellmul(E, P, x), ellmul(E, Q, y)), l^(e - n)));
        show(R[1]); show(R[2]); showInteger(x); showInteger(y)))");
  for (int n = 1; n <= full_; ++n) {
    const Element* v = &asked.at(4 * (n - 1));
    const Coordinates found = ScaledCoordinates(
        inverter, a, basis, {ell_, n},
        {Fp2::Broadcast(field_, v[0]), Fp2::Broadcast(field_, v[1])})[0];
    EXPECT_EQ(found.p, v[2].re) << n;
    EXPECT_EQ(found.q, v[3].re) << n;
  }
}

INSTANTIATE_TEST_SUITE_P(Toy, StatedLengthTest,
                         ::testing::Values(Case{&kToy25, 2}, Case{&kToy25, 3},
                                           Case{&kToyTheta44, 2}));

TEST(StatedLengthDeathTest, MisuseStopsWithItsReason) {
  const Field field(kP324, Portable(), 1);
  const Curve curve = StartCurve(field);
  const Point point = Point::Affine(Fp2::Constant(field, 3));
  EXPECT_DEATH(Walk(curve, point, 3), "HasTorsion");
  EXPECT_DEATH(Walk(curve, point, 7), "HasTorsion");
  EXPECT_DEATH(WalkOfDegree(curve, point, PrimePower{2, 325}), "HasTorsion");
  EXPECT_DEATH(MultiplyByPower(curve, point, 3, 1), "HasDegree");
  EXPECT_DEATH(MultiplyByPower(curve, point, 7, 1), "HasDegree");
  EXPECT_DEATH(StartBasis(field, 3), "HasTorsion");
  EXPECT_DEATH(Logarithm(point.x, 5), "HasTorsion");
}

}  // namespace
}  // namespace isosign::testing
