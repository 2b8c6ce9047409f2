// The lattice conj(J)·I of two ideals, whose elements are the isogenies from
// I's curve to J's. In constant time.

#ifndef ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_
#define ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_

#include <array>
#include <optional>

#include "core/quaternion/ideal.h"

namespace isosign::quaternion {

// The lattice has the form nrd/norm. v₀ … v₃ is the Minkowski-reduced basis of
// its dual, with ⟨v₀, vₙ⟩ ≥ 0.
struct ProductLattice {
  // The product of the two ideals' norms.
  Int norm;
  // The basis that is dual to v₀ … v₃.
  std::array<Quaternion, 4> basis;
  // p·|vₙ|². A vector of the value q has a coordinate n of at most √(q·|vₙ|²).
  std::array<Int, 4> dual_lengths;
};

// J has an odd prime norm. Gives nothing if that divides I's norm.
std::optional<ProductLattice> ReduceProduct(const Algebra& algebra,
                                            const InertIdeal& j,
                                            const InertIdeal& i,
                                            const Limits& limits);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_
