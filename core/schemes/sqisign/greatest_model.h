// Finds the Montgomery model of a curve that SQIsign uses, which is the one of
// the six with the greatest coefficient. See "Conventions" in
// docs/specifications/sqisign.md. Everything here takes constant time.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_

#include "core/curve/curve.h"
#include "core/theta/splitting.h"

namespace isosign::sqisign {

// Returns whether `left` is less than `right` in SQIsign's order on Fp², which
// compares the imaginary parts first and then the real parts.
Mask ComesBefore(const Fp2& left, const Fp2& right);

// The greatest model of each round's curve, and the map of points into it.
class GreatestModel {
 public:
  // `null` is the curve's theta null point, or the (X : Z) of a point of order
  // 4 whose double is not (0, 0). The rounds in which a model has a zero
  // denominator are cleared in `defined`.
  GreatestModel(Inverter& inverter, const theta::CurvePoint& null,
                Mask& defined);

  // Returns the model's coefficient.
  const Fp2& a() const { return a_; }

  // Converts a point from theta coordinates to this model. The model must have
  // been made from a theta null point.
  Point Map(const theta::CurvePoint& point) const;

 private:
  // Returns whichever of the three forms of `point` belongs to the chosen
  // model.
  theta::CurvePoint Chosen(const theta::CurvePoint& point) const;

  theta::CurvePoint null_;
  Fp2 a_;
  // The rounds that chose the second form, those that chose the third, and
  // those that chose the negative of their form's coefficient.
  Mask second_, third_, negated_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_
