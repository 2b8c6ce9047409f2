// The first step of a chain: the (2,2)-isogeny from a product of two curves to
// an abelian surface. See "Gluing" in docs/specifications/sqisign.md. All in
// constant time.

#ifndef ISOSIGN_CORE_THETA_GLUING_H_
#define ISOSIGN_CORE_THETA_GLUING_H_

#include <array>
#include <span>
#include <vector>

#include "core/curve/curve.h"
#include "core/theta/theta_point.h"

namespace isosign::theta {

// One of the two curves of a chain's domain, with its part of the points T₁ and
// T₂ that lie above the kernel.
struct Side {
  Fp2 a;
  Point t1;
  Point t2;
};

// The rounds that passed each of the gluing's checks.
struct GluingChecks {
  // All four points have the order that the chain's length calls for.
  Mask exact_orders;
  // On each curve, they lie above different points of order 2.
  Mask independent;
  // The kernel is isotropic.
  Mask isotropic;
  // No coordinate vanishes that the formulas divide by.
  Mask generic;
};

struct Gluing {
  // For each height h but the last, the images of [2^(length - h)]T₁ and T₂.
  std::vector<std::array<ThetaPoint, 2>> multiples;
  // The images of the carried points.
  std::vector<ThetaPoint> images;
  GluingChecks checks;
};

// The height of a multiple of T₁ or T₂ is the number of the step that it serves
// as a point of order 8. `heights` falls from the chain's length to 1. Each
// carried point P lies on the first curve, and stands for (P, 0).
Gluing Glue(Inverter& inverter, const std::array<Side, 2>& domain,
            std::span<const int> heights, std::span<const Point> carried);

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_GLUING_H_
