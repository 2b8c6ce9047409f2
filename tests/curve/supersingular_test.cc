#include "core/curve/supersingular.h"

#include <algorithm>
#include <vector>

#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "gmock/gmock.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

std::vector<bool> Judge(const Prime& prime, const Backend& backend,
                        const std::vector<Element>& curves) {
  const Field field(prime, backend, curves.size());
  return BitsOf(IsSupersingular(Fp2(field, curves)), curves.size());
}

TEST(Supersingular, TellsIsogenousCurvesFromTheirNeighboursInABatch) {
  for (const Prime* prime : AllPrimes()) {
    SCOPED_TRACE(prime->name);
    Random random;
    const Field field(*prime, Fastest(*prime), 6);
    const Point kernel =
        StartKernel(field, 3, random.ManyBelow(prime->Order(3), field.size()));
    std::vector<Element> curves =
        Evaluate(Coefficient(Walk(StartCurve(field), kernel, 3).codomain));
    curves.insert(curves.end(), {{0}, {kStartCoefficient}});
    std::vector<bool> expected(curves.size(), true);
    curves.insert(
        curves.end(),
        {{2}, {prime->p - 2}, {5, 7}, {6, 1}, random.InField(*prime)});
    expected.resize(curves.size(), false);
    EXPECT_EQ(Judge(*prime, Fastest(*prime), curves), expected);
  }
}

// Here lie the hardest cases: ordinary curves that share much of their torsion
// with E0, so that a fixed point of order p + 1 would let them pass.
TEST(Supersingular, HeavyAgreesWithPointCountsOnEveryCurveOfAToyField) {
  // The supersingular A are the roots of the Hasse invariant.
  std::vector<Element> expected = AskOracle(kToy9, R"(
    hasse = polcoef(('x^2 + 'y * 'x + 1)^((p - 1) / 2), (p - 1) / 2);
    [show(A) | A <- polrootsmod(subst(hasse, 'y, 'x) * i^0),
               ellcard(curve(A)) == (p + 1)^2];
  )");
  EXPECT_EQ(expected.size(), 215);
  std::ranges::sort(expected, [](const Element& a, const Element& b) {
    return IsLess(a, b) == 1;
  });

  std::vector<Element> accepted;
  for (const Integer& re : AllBelow(kToy9.p)) {
    for (const Integer& im : AllBelow(kToy9.p)) {
      if (Judge(kToy9, Portable(), {{re, im}})[0]) accepted.push_back({re, im});
    }
  }
  EXPECT_EQ(accepted, expected);
}

}  // namespace
}  // namespace isosign::testing
