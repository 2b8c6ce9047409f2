// How to walk: the form of the steps and their strategy. Both come from the
// costs of the backend's kernels, measured at first use.

#ifndef ISOSIGN_CORE_ISOGENY_PLAN_H_
#define ISOSIGN_CORE_ISOGENY_PLAN_H_

#include <cstddef>

#include "core/field/field.h"
#include "core/isogeny/strategy.h"

namespace isosign {

// An affine step of degree 4 saves a product in each doubling and each image,
// for one inversion that the whole batch shares. So it wins in a large batch.
// Steps of degree 3 and 5 are always projective: see
// docs/reference/performance.md.
enum class StepForm { kCheaper, kProjective, kAffine };

struct WalkPlan {
  bool affine;
  const DegreeKernels* step;
  Strategy strategy;
  // In seconds for one group: at each step beside the strategy's cost, and for
  // each point carried through it.
  double step_cost;
  double evaluate_cost;
};

// The steps of degree 4, 3 or 5 in a walk of degree ℓ^e.
constexpr int StepsOfDegree(PrimePower degree) {
  return degree.ell == 2 ? degree.exponent / 2 : degree.exponent;
}
constexpr int WalkSteps(const Prime& prime, int ell) {
  return StepsOfDegree(prime.FullPower(ell));
}

// A plan is kept for each degree that is asked for.
const WalkPlan& PlanWalkOfDegree(const Field& field, PrimePower degree,
                                 size_t carried, StepForm form);
const WalkPlan& PlanWalk(const Field& field, int ell, size_t carried,
                         StepForm form);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_PLAN_H_
