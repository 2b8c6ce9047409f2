// Computes Minkowski's reduction of a lattice of rank 4, in a fixed number of
// iterations.

#ifndef ISOSIGN_CORE_INTEGER_MINKOWSKI_H_
#define ISOSIGN_CORE_INTEGER_MINKOWSKI_H_

#include <array>
#include <optional>

#include "core/integer/int.h"
#include "core/integer/limits.h"

namespace isosign::integer {

using Matrix4 = std::array<std::array<Int, 4>, 4>;

struct MinkowskiReduction {
  // The Gram matrix of the reduced basis v₀ … v₃. Its diagonal has the
  // successive minima, and its first row has no negative entry.
  Matrix4 gram;
  // Row n is the vector that is dual to vₙ, in terms of the basis that is dual
  // to the given one.
  Matrix4 dual;
};

// Reduces the lattice with the Gram matrix `gram`, which must be positive
// definite and integral. It runs enough iterations for the values to fall to
// about `least_bits` bits, and returns nullopt if the basis is not reduced by
// then.
std::optional<MinkowskiReduction> ReduceMinkowski(const Matrix4& gram,
                                                  int least_bits,
                                                  const Limits& limits);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_MINKOWSKI_H_
