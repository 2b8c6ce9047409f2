// Splits the surface at the end of a chain, which is a product, into its two
// elliptic curves. See "Splitting" in docs/specifications/sqisign.md.
// Everything takes constant time.

#ifndef ISOSIGN_CORE_THETA_SPLITTING_H_
#define ISOSIGN_CORE_THETA_SPLITTING_H_

#include <array>
#include <span>
#include <vector>

#include "core/theta/theta_point.h"

namespace isosign::theta {

// A point of an elliptic curve, up to sign, in theta coordinates (a : b).
struct CurvePoint {
  Fp2 a, b;
};

// One of the two curves, with the components on it of the given points. Its
// null point determines its Montgomery models.
struct Factor {
  CurvePoint null;
  std::vector<CurvePoint> images;
};

// The rounds that passed each of the splitting's checks.
struct SplittingChecks {
  // The surface is a product, in the coordinates in which a valid chain leaves
  // it.
  Mask is_product;
  // Both factors are smooth curves.
  Mask smooth;
};

struct Splitting {
  std::array<Factor, 2> factors;
  SplittingChecks checks;
};

// Splits the surface with this null point, and the given points on it.
Splitting Split(const ThetaPoint& null, std::span<const ThetaPoint> points);

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_SPLITTING_H_
