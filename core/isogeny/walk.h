// Computes isogenies of degree ℓ^e in constant time. Each is a *walk*: a
// sequence of isogenies of small degree.

#ifndef ISOSIGN_CORE_ISOGENY_WALK_H_
#define ISOSIGN_CORE_ISOGENY_WALK_H_

#include <vector>

#include "core/curve/curve.h"
#include "core/isogeny/plan.h"

namespace isosign {

// The result of a walk, for each round.
struct Isogeny {
  Curve codomain;
  // The images of the carried points, in the order in which they were given.
  std::vector<Point> images;
  // The rounds in which the domain is smooth and the kernel point has order
  // exactly ℓ^e, and for ℓ = 2 does not lie above (0, 0). In the others, the
  // codomain and the images are meaningless.
  Mask valid;
};

// Computes the isogeny from `domain` whose kernel the point `kernel` generates,
// and maps the `carried` points through it. Its degree ℓ^e is the power of ℓ in
// p + 1. For ℓ = 2 the small isogenies have degree 4, after one of degree 2 if
// e is odd. `form` changes only the cost.
Isogeny Walk(const Curve& domain, const Point& kernel, int ell,
             std::vector<Point> carried = {},
             StepForm form = StepForm::kCheaper);

// Does what Walk does, for a degree that may be a smaller power of ℓ. The
// degree must be at least 3.
Isogeny WalkOfDegree(const Curve& domain, const Point& kernel,
                     PrimePower degree, std::vector<Point> carried = {},
                     StepForm form = StepForm::kCheaper);

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_WALK_H_
