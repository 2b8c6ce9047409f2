#include "core/field/inverter.h"

#include <vector>

#include "core/field/divsteps.h"

namespace isosign {

Mask Inverter::Invert(std::span<Fp2* const> columns) {
  const Field& field = columns.front()->field();
  elements_ += columns.size() * field.size();

  const Fp one = Fp::Constant(field, 1);
  Mask invertible(field, true);
  std::vector<Fp> norms;
  for (const Fp2* column : columns) {
    const Fp norm = Norm(*column);
    const Mask zero = norm.IsZero();
    invertible &= ~zero;
    norms.push_back(Select(zero, one, norm));
  }

  if (sharing_ == Sharing::kAlone) {
    for (Fp& norm : norms) norm = InvertEach(norm);
  } else {
    // All the norms, end to end, as one long column.
    const size_t groups = field.groups();
    const size_t count = norms.size() * groups;
    Fp all = Fp::Undefined(field.WithSize(count * field.lanes()));
    for (size_t i = 0; i < count; ++i) {
      all.WriteGroup(i, norms[i / groups].group(i % groups));
    }
    all = InvertTogether(all);
    for (size_t i = 0; i < count; ++i) {
      norms[i / groups].WriteGroup(i % groups, all.group(i));
    }
  }

  for (size_t i = 0; i < columns.size(); ++i) {
    *columns[i] = Conjugate(*columns[i]) * norms[i];
  }
  return invertible;
}

Fp Inverter::InvertTogether(const Fp& column) {
  const Field& field = column.field();
  const auto multiply = field.kernels().fp_multiply;
  const size_t last = field.groups() - 1;

  // Upwards: out[g] is the product of the groups up to g, lane by lane.
  Fp out = column;
  for (size_t g = 1; g <= last; ++g) {
    multiply(out.group(g), out.group(g - 1), column.group(g));
  }

  // The lanes of the product share an inversion in the same way.
  Fp inverse = Fp::Undefined(field.WithSize(field.lanes()));
  inverse.WriteGroup(0, out.group(last));
  if (field.lanes() == 1) {
    inverse = InvertEach(inverse);
  } else {
    const Fp lanes(field.Scalar(field.lanes()), inverse.Values());
    inverse = Fp(inverse.field(), InvertTogether(lanes).Values());
  }

  // Downwards. The thesis's Algorithm 15 prints column[g - 1] for out[g - 1].
  for (size_t g = last; g > 0; --g) {
    multiply(out.group(g), inverse.group(0), out.group(g - 1));
    multiply(inverse.group(0), inverse.group(0), column.group(g));
  }
  out.WriteGroup(0, inverse.group(0));
  return out;
}

Fp Inverter::InvertEach(const Fp& column) {
  SecretVector<Integer> values = column.Values();
  for (Integer& value : values) {
    value = InvertModulo(value, column.field().prime().p);
  }
  inversions_ += values.size();
  return {column.field(), values};
}

}  // namespace isosign
