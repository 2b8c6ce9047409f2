// Does the integer work of turning an ideal into its curve. The step
// `find_curve` in curve_steps.h does the rest. See "From an ideal to its curve"
// in docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_PLAN_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_PLAN_H_

#include <optional>

#include "core/quaternion/ideal.h"
#include "core/schemes/sqisign/ideal_searches.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

// Describes an isogeny φ of odd degree from the start curve to an ideal's
// curve.
struct CurvePlan {
  // The shortest equivalent of the ideal, and its element β₁, which corresponds
  // to φ.
  quaternion::InertIdeal shortest;
  quaternion::Quaternion beta1;
  // The degree of φ.
  integer::Int degree;
  // The endomorphism that corrects φ: the ideal's own isogeny is φ∘correction,
  // divided by the degree of φ.
  quaternion::Quaternion correction;
  // The kernel of Kani's square for φ, which pairs P0 and Q0 with the two
  // combinations of them that this matrix gives.
  Matrix kernel;
};

// Solves the norm equation for an ideal in its reduced basis, and returns the
// plan. Returns nullopt if a limit is exceeded.
std::optional<CurvePlan> PlanCurve(const Setting& setting,
                                   const quaternion::Ideal& reduced);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_PLAN_H_
