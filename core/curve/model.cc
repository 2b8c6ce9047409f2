#include "core/curve/model.h"

#include "core/field/roots.h"

namespace isosign {

Model Select(const Mask& mask, const Model& if_set, const Model& if_clear) {
  return {Select(mask, if_set.a, if_clear.a),
          Select(mask, if_set.origin, if_clear.origin),
          Select(mask, if_set.scale, if_clear.scale)};
}

Models::Models(Inverter& inverter, const Fp2& a)
    : by_origin_(Find(inverter, a)) {}

// With a root α of x² + Ax + 1 as origin, the cubic is x(x² + (3α + A)x + u²)
// for u² = α² - 1, and dividing x by u makes its last coefficient 1. The other
// root is 1/α, and its u is iu/α.
std::array<Model, 3> Models::Find(Inverter& inverter, const Fp2& a) {
  const Field& field = a.field();
  const Fp half = Fp::Broadcast(field, (field.prime().p + 1) >> 1);
  const Fp2 alpha = (SquareRoot(Square(a) - 4) - a) * half;
  Fp2 scale = SquareRoot(Square(alpha) - 1);
  inverter.Invert({&scale});

  const auto model = [&](const Fp2& origin, const Fp2& scale) {
    return Model{(3 * origin + a) * scale, origin, scale};
  };
  return {model(Fp2::Constant(field, 0), Fp2::Constant(field, 1)),
          model(alpha, scale),
          model(-a - alpha, Fp2::Broadcast(field, {0, 1}) * alpha * scale)};
}

Model Models::Canonical() const {
  Model least = given();
  for (const Model& model : by_origin_) {
    for (const Model& next :
         {model, Model{-model.a, model.origin, -model.scale}}) {
      least = Select(IsLess(next.a, least.a), next, least);
    }
  }
  return least;
}

}  // namespace isosign
