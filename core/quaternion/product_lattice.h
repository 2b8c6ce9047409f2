// Computes a reduced basis of the lattice conj(J)·I of two ideals, whose
// elements are the isogenies from I's curve to J's. Everything takes constant
// time.

#ifndef ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_
#define ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_

#include <array>
#include <optional>

#include "core/quaternion/ideal.h"

namespace isosign::quaternion {

// The lattice conj(J)·I, with the quadratic form nrd/norm. v₀ … v₃ is the
// Minkowski-reduced basis of its dual, with ⟨v₀, vₙ⟩ ≥ 0.
struct ProductLattice {
  // The product of the two ideals' norms.
  Int norm;
  // The basis that is dual to v₀ … v₃.
  std::array<Quaternion, 4> basis;
  // Entry n is p·|vₙ|². If the form's value at a vector is q, the vector's
  // coordinate n is at most √(q·|vₙ|²).
  std::array<Int, 4> dual_lengths;
};

// Returns the lattice conj(J)·I. J's norm must be an odd prime. Returns nullopt
// if that prime divides I's norm, or if a limit is exceeded.
std::optional<ProductLattice> ReduceProduct(const Algebra& algebra,
                                            const InertIdeal& j,
                                            const InertIdeal& i,
                                            const Limits& limits);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_PRODUCT_LATTICE_H_
