// Finds the Montgomery models of a curve: the Montgomery curves that are
// isomorphic to it.
//
// A curve whose 4-torsion is rational has six models: any of the three points
// of order 2 may be (0, 0), and x may change its sign. The model on which a
// walk ends leaks information about the walk's last isogenies, so a scheme that
// must hide those sends the model with the least coefficient.

#ifndef ISOSIGN_CORE_CURVE_MODEL_H_
#define ISOSIGN_CORE_CURVE_MODEL_H_

#include <array>

#include "core/curve/curve.h"

namespace isosign {

// The isomorphism x -> scale·(x - origin), onto the curve with coefficient `a`.
struct Model {
  Point Map(const Point& point) const {
    return {(point.x - origin * point.z) * scale, point.z};
  }

  Fp2 a;
  Fp2 origin;
  Fp2 scale;
};

Model Select(const Mask& mask, const Model& if_set, const Model& if_clear);

// Computes the models of each round's curve, in constant time. The results are
// meaningless for a curve that is singular, or that has points of order 4
// outside Fp².
class Models {
 public:
  Models(Inverter& inverter, const Fp2& a);

  // Returns the curve as it was given.
  const Model& given() const { return by_origin_[0]; }
  // Returns a model in which the given curve's point (0, 0) lies elsewhere.
  const Model& moved() const { return by_origin_[1]; }
  // Returns the model with the least coefficient. Two models tie only for j = 0
  // or 1728.
  Model Canonical() const;

 private:
  static std::array<Model, 3> Find(Inverter& inverter, const Fp2& a);

  // One model for each choice of the point of order 2 that becomes (0, 0).
  std::array<Model, 3> by_origin_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_MODEL_H_
