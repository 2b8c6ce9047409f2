// The integer half of turning an ideal into its curve. See "From an ideal to
// its curve" in docs/specifications/sqisign-signing.md.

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
  // The shortest equivalent of the ideal, and the element β₁ of that one which
  // stands for φ.
  quaternion::InertIdeal shortest;
  quaternion::Quaternion beta1;
  // The degree of φ.
  integer::Int degree;
  // The ideal's own isogeny is φ after this endomorphism, over φ's degree.
  quaternion::Quaternion correction;
  // The kernel of Kani's square for φ joins (P0, Q0) to these combinations of
  // them.
  Matrix kernel;
};

std::optional<CurvePlan> PlanCurve(const Setting& setting,
                                   const quaternion::Ideal& reduced);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_PLAN_H_
