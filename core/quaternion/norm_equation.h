// Solves the norm equation that turns an ideal into an isogeny of dimension 2.
// See "From an ideal to its curve" in docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_QUATERNION_NORM_EQUATION_H_
#define ISOSIGN_CORE_QUATERNION_NORM_EQUATION_H_

#include <optional>

#include "core/quaternion/ideal.h"

namespace isosign::quaternion {

// Two elements β₁ and β₂ of an ideal of norm N, with the norms d₁·N and d₂·N.
// d₁ is odd, and d₁ + d₂ is a power of 2.
struct NormSolution {
  Quaternion beta1;
  Int d1;
  // The endomorphism θ = β₂·conj(β₁)/N, which is neither 1 nor i modulo 2.
  Quaternion theta;
};

// Finds a solution with d₁ + d₂ = 2^bits, where 2^bits is within a factor of a
// few hundred of p. The ideal must be the shortest of its class. Returns
// nullopt if a limit is exceeded. Timing shows how many candidates were
// rejected, and by which test.
std::optional<NormSolution> SolveNormEquation(const Algebra& algebra,
                                              const InertIdeal& ideal, int bits,
                                              const Limits& limits);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_NORM_EQUATION_H_
