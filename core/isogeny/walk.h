// Isogenies of degree ℓ^e, as walks of small steps, in constant time.

#ifndef ISOSIGN_CORE_ISOGENY_WALK_H_
#define ISOSIGN_CORE_ISOGENY_WALK_H_

#include <vector>

#include "core/curve/curve.h"
#include "core/isogeny/plan.h"

namespace isosign {

struct Isogeny {
  Curve codomain;
  // Of the carried points, in their order.
  std::vector<Point> images;
  // The rounds in which the domain is smooth and the kernel has order exactly
  // ℓ^e, and for ℓ = 2 does not lie above (0, 0). In the others, the codomain
  // and the images mean nothing.
  Mask valid;
};

// The quotient of `domain` by <kernel>, with ℓ^e the power of ℓ in p + 1. For
// ℓ = 2 the steps have degree 4, after one of degree 2 if e is odd. `form`
// changes only the cost.
Isogeny Walk(const Curve& domain, const Point& kernel, int ell,
             std::vector<Point> carried = {},
             StepForm form = StepForm::kCheaper);

// The same for a smaller power of ℓ, of at least 3.
Isogeny WalkOfDegree(const Curve& domain, const Point& kernel,
                     PrimePower degree, std::vector<Point> carried = {},
                     StepForm form = StepForm::kCheaper);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_WALK_H_
