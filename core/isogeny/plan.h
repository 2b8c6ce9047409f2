// Plans a walk: chooses the form of its small isogenies, and its strategy. Both
// choices come from the costs of the backend's arithmetic kernels, which are
// measured at first use. In the names in this file, a "step" is one small
// isogeny.

#ifndef ISOSIGN_CORE_ISOGENY_PLAN_H_
#define ISOSIGN_CORE_ISOGENY_PLAN_H_

#include <cstddef>

#include "core/field/field.h"
#include "core/isogeny/strategy.h"

namespace isosign {

// Chooses projective or affine formulas for a walk's small isogenies. kCheaper
// picks whichever is estimated to be faster.
//
// An affine isogeny of degree 4 saves a product in each doubling and each
// image, at the cost of one inversion that the whole batch shares. So it wins
// in a large batch. Isogenies of degree 3 and 5 are always projective: see
// docs/reference/performance.md.
enum class StepForm { kCheaper, kProjective, kAffine };

struct WalkPlan {
  bool affine;
  // The formulas for each small isogeny.
  const DegreeKernels* step;
  Strategy strategy;
  // The seconds that one group spends on each small isogeny, on top of the
  // strategy's cost: to compute the codomain, and to map each carried point.
  double step_cost;
  double evaluate_cost;
};

// These return the number of small isogenies of degree 4, 3 or 5 in a walk of
// degree ℓ^e.
constexpr int StepsOfDegree(PrimePower degree) {
  return degree.ell == 2 ? degree.exponent / 2 : degree.exponent;
}
constexpr int WalkSteps(const Prime& prime, int ell) {
  return StepsOfDegree(prime.FullPower(ell));
}

// Returns the plan for a walk of this degree that carries `carried` points. A
// plan is cached for each degree that is asked for.
const WalkPlan& PlanWalkOfDegree(const Field& field, PrimePower degree,
                                 size_t carried, StepForm form);
// Returns the plan for a walk whose degree is the full power of ℓ in p + 1.
const WalkPlan& PlanWalk(const Field& field, int ell, size_t carried,
                         StepForm form);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_PLAN_H_
