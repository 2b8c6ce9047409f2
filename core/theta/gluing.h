// Computes the gluing, which is the first (2,2)-isogeny of a chain. It goes
// from a product of two curves to an abelian surface. See "Gluing" in
// docs/specifications/sqisign.md. Everything takes constant time.

#ifndef ISOSIGN_CORE_THETA_GLUING_H_
#define ISOSIGN_CORE_THETA_GLUING_H_

#include <array>
#include <span>
#include <vector>

#include "core/curve/curve.h"
#include "core/theta/theta_point.h"

namespace isosign::theta {

// One of the two curves of a chain's domain, with its components of the points
// T₁ and T₂, which lie above the chain's kernel.
struct Side {
  Fp2 a;
  Point t1;
  Point t2;
};

// The rounds that passed each of the gluing's checks.
struct GluingChecks {
  // All four points have the order that the chain's length calls for.
  Mask exact_orders;
  // On each curve, the two points lie above different points of order 2.
  Mask independent;
  // The gluing's kernel is isotropic.
  Mask isotropic;
  // No coordinate that the formulas divide by is zero.
  Mask generic;
};

struct Gluing {
  // The images of [2^(length - h)]T₁ and [2^(length - h)]T₂, for each height h
  // except the last.
  std::vector<std::array<ThetaPoint, 2>> multiples;
  // The images of the carried points.
  std::vector<ThetaPoint> images;
  GluingChecks checks;
};

// Computes the gluing, and maps through it the multiples of T₁ and T₂ that have
// the given heights. A multiple has the *height* h if it supplies a point of
// order 8 for isogeny number h of the chain, counting from 1. `heights`
// decreases from the chain's length to 1. Each carried point P lies on the
// first curve, and stands for (P, 0).
Gluing Glue(Inverter& inverter, const std::array<Side, 2>& domain,
            std::span<const int> heights, std::span<const Point> carried);

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_GLUING_H_
