#include "core/field/inverter.h"

#include <algorithm>

#include "core/field/divsteps.h"

// An affine walk inverts once for every small isogeny, so for speed this code
// works on the groups in place.

namespace isosign {
namespace {

// Returns a column of one group with its lanes exchanged in pairs: lane j gets
// the value of lane j XOR `distance`.
Fp Partners(const Fp& column, size_t distance) {
  Fp out = Fp::Undefined(column.field());
  for (size_t i = 0; i < column.group_limbs(); ++i) {
    out.group(0)[i] = column.group(0)[i ^ distance];
  }
  return out;
}

}  // namespace

Mask Inverter::Invert(std::span<Fp2* const> columns) {
  const Field& field = columns.front()->field();
  const Kernels& k = field.kernels();
  const size_t groups = field.groups();
  const size_t count = columns.size() * groups;
  const auto real = [&](size_t i) {
    return columns[i / groups]->group(i % groups);
  };
  const auto imaginary = [&](size_t i) { return real(i) + field.fp_limbs(); };
  elements_ += columns.size() * field.size();

  // Put all the norms end to end, as one long column.
  const Field all = field.WithSize(count * field.lanes());
  Fp norms = Fp::Undefined(all);
  LimbBuffer temporary(field.fp_limbs());
  for (size_t i = 0; i < count; ++i) {
    k.fp_square(norms.group(i), real(i));
    k.fp_square(temporary.data(), imaginary(i));
    k.fp_add(norms.group(i), norms.group(i), temporary.data());
  }
  const Mask zero = norms.IsZero();
  norms = Select(zero, Fp::Constant(all, 1), std::move(norms));

  if (sharing_ == Sharing::kShared) {
    norms = InvertTogether(norms);
  } else {
    // Invert column by column, so that no inversion is spent on an idle lane.
    Fp part = Fp::Undefined(field);
    for (size_t i = 0; i < count; i += groups) {
      for (size_t g = 0; g < groups; ++g)
        part.WriteGroup(g, norms.group(i + g));
      part = InvertEach(part);
      for (size_t g = 0; g < groups; ++g)
        norms.WriteGroup(i + g, part.group(g));
    }
  }

  Mask invertible(field, true);
  std::fill_n(temporary.data(), temporary.size(), 0);
  for (size_t i = 0; i < count; ++i) {
    k.fp_subtract(imaginary(i), temporary.data(), imaginary(i));
    k.fp_multiply(real(i), real(i), norms.group(i));
    k.fp_multiply(imaginary(i), imaginary(i), norms.group(i));
    invertible.SetGroup(i % groups,
                        invertible.group(i % groups) & ~zero.group(i));
  }
  return invertible;
}

Fp Inverter::InvertTogether(const Fp& column) {
  const Field& field = column.field();
  const auto multiply = field.kernels().fp_multiply;
  const size_t last = field.groups() - 1;

  // Forward pass: out[g] becomes the product of the groups up to g, lane by
  // lane.
  Fp out = column;
  for (size_t g = 1; g <= last; ++g) {
    multiply(out.group(g), out.group(g - 1), column.group(g));
  }

  // Multiply across the lanes, in pairs. Each lane ends with the product of all
  // the lanes in `total`, and with the product of the other lanes in `inverse`.
  Fp total = Fp::Undefined(field.WithSize(1));
  total.WriteGroup(0, out.group(last));
  Fp inverse = Fp::Constant(total.field(), 1);
  for (size_t distance = 1; distance < field.lanes(); distance *= 2) {
    const Fp partners = Partners(total, distance);
    total *= partners;
    inverse *= partners;
  }
  inverse *= Fp::Broadcast(total.field(), InvertOne(field, total.Values()[0]));

  // Backward pass. Algorithm 15 of the thesis has column[g - 1] where
  // out[g - 1] is needed.
  for (size_t g = last; g > 0; --g) {
    multiply(out.group(g), inverse.group(0), out.group(g - 1));
    multiply(inverse.group(0), inverse.group(0), column.group(g));
  }
  out.WriteGroup(0, inverse.group(0));
  return out;
}

Fp Inverter::InvertEach(const Fp& column) {
  SecretVector<Integer> values = column.Values();
  for (Integer& value : values) value = InvertOne(column.field(), value);
  return {column.field(), values};
}

Integer Inverter::InvertOne(const Field& field, const Integer& value) {
  ++inversions_;
  return InvertModulo(value, field.prime().p);
}

}  // namespace isosign
