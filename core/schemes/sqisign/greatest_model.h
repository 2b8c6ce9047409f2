// The one Montgomery model of a curve that SQIsign uses: the greatest of its
// six. See "Conventions" in docs/specifications/sqisign.md. All in constant
// time.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_

#include "core/curve/curve.h"
#include "core/theta/splitting.h"

namespace isosign::sqisign {

// SQIsign's order on Fp²: by the imaginary part, and then by the real one.
Mask ComesBefore(const Fp2& left, const Fp2& right);

class GreatestModel {
 public:
  // `null` is the curve's theta null point, or the (X : Z) of a point of order
  // 4 whose double is not (0, 0). The rounds in which a model has a zero
  // denominator are cleared in `defined`.
  GreatestModel(Inverter& inverter, const theta::CurvePoint& null,
                Mask& defined);

  // The model's coefficient.
  const Fp2& a() const { return a_; }

  // A point in this model, from its theta coordinates. Only for a model that
  // was made from a theta null point.
  Point Map(const theta::CurvePoint& point) const;

 private:
  // The one of the three forms of `point` that belongs to the chosen model.
  theta::CurvePoint Chosen(const theta::CurvePoint& point) const;

  theta::CurvePoint null_;
  Fp2 a_;
  // The rounds that chose the second form, those that chose the third, and
  // those that chose the negative of their form's coefficient.
  Mask second_, third_, negated_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_GREATEST_MODEL_H_
