// The Montgomery models of a curve.
//
// A curve has six, when its 4-torsion is rational: any of three points of order
// 2 may be (0, 0), and x may change its sign. Which one a walk ends on tells
// about the walk's last steps, so a scheme that must hide those sends the
// least.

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

// All in constant time. For a curve that is singular, or has points of order 4
// outside Fp², the results mean nothing.
class Models {
 public:
  Models(Inverter& inverter, const Fp2& a);

  // The curve as it was given.
  const Model& given() const { return by_origin_[0]; }
  // One in which the given (0, 0) lies elsewhere.
  const Model& moved() const { return by_origin_[1]; }
  // The one with the least coefficient. Only for j = 0 or 1728 do two tie.
  Model Canonical() const;

 private:
  static std::array<Model, 3> Find(Inverter& inverter, const Fp2& a);

  std::array<Model, 3> by_origin_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_MODEL_H_
