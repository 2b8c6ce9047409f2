// The norm equation that turns an ideal into an isogeny of dimension 2. See
// "From an ideal to its curve" in docs/specifications/sqisign-signing.md.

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
  // β₂·conj(β₁)/N, which is neither 1 nor i modulo 2.
  Quaternion theta;
};

// Solves it for d₁ + d₂ = 2^bits, which is within a few hundred times p. The
// ideal is the shortest of its class. Timing shows how many candidates were
// rejected, and by which test.
std::optional<NormSolution> SolveNormEquation(const Algebra& algebra,
                                              const InertIdeal& ideal, int bits,
                                              const Limits& limits);

}  // namespace isosign::quaternion

#endif  // ISOSIGN_CORE_QUATERNION_NORM_EQUATION_H_
