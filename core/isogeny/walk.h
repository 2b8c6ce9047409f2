// Isogenies of degree ℓ^e, as walks of small steps, in constant time.

#ifndef ISOSIGN_CORE_ISOGENY_WALK_H_
#define ISOSIGN_CORE_ISOGENY_WALK_H_

#include <vector>

#include "core/curve/curve.h"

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
// ℓ = 2 the steps have degree 4, after one of degree 2 if e is odd. The
// strategy comes from the costs of the backend's kernels, measured at first
// use.
Isogeny Walk(const Curve& domain, const Point& kernel, int ell,
             std::vector<Point> carried = {});

// The steps of degree 4, 3 or 5 in such a walk.
constexpr int WalkSteps(const Prime& prime, int ell) {
  return ell == 2 ? prime.a / 2 : prime.Exponent(ell);
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_WALK_H_
