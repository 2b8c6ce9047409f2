// Supersingular curves whose bases take a long search.

#ifndef ISOSIGN_TESTS_SCHEMES_SLOW_CURVE_H_
#define ISOSIGN_TESTS_SCHEMES_SLOW_CURVE_H_

#include <vector>

#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "core/torsion/find_basis.h"
#include "core/torsion/search_budget.h"
#include "tests/support/backends.h"
#include "tests/support/values.h"

namespace isosign::testing {

// In each of 64 rounds, it overspends the SearchBudget for `ell` and not the
// other.
inline Element SlowCurve(const Prime& prime, int ell) {
  const Field field(prime, Fastest(prime), 16);
  Random random;
  Inverter inverter;
  while (true) {
    const Point kernel =
        StartKernel(field, 2, random.ManyBelow(prime.Order(2), field.size()));
    const std::vector<Element> curves =
        Evaluate(Coefficient(Walk(StartCurve(field), kernel, 2).codomain));
    const FoundBasis two = FindBasisVartime(inverter, Fp2(field, curves), 2);
    const FoundBasis three = FindBasisVartime(inverter, Fp2(field, curves), 3);
    for (size_t i = 0; i < curves.size(); ++i) {
      if ((two.last_candidate[i] > 10) == (ell == 2) &&
          (three.last_candidate[i] > 5) == (ell == 3)) {
        return curves[i];
      }
    }
  }
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SCHEMES_SLOW_CURVE_H_
