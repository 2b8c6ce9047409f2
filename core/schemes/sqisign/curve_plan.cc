#include "core/schemes/sqisign/curve_plan.h"

#include "core/quaternion/norm_equation.h"
#include "core/schemes/sqisign/endomorphisms.h"

namespace isosign::sqisign {

std::optional<CurvePlan> PlanCurve(const Setting& setting,
                                   const quaternion::Ideal& reduced) {
  const quaternion::Algebra& algebra = setting.algebra;
  const Prime& prime = setting.parameters.prime;
  const quaternion::InertIdeal shortest = ShortestEquivalent(algebra, reduced);
  const auto solution =
      SolveNormEquation(algebra, shortest, prime.a - 2, setting.limits);
  if (!solution) return std::nullopt;

  const Endomorphisms& action = Endomorphisms::Of(prime);
  const Scalars& scalars = action.scalars();
  return CurvePlan{
      .shortest = shortest,
      .beta1 = solution->beta1,
      .degree = solution->d1,
      .correction = DivideExactly(algebra.Multiply(solution->beta1, reduced.v),
                                  integer::Divisor(shortest.norm)),
      .kernel = scalars.Multiply(scalars.Invert(action.Reduce(solution->d1)),
                                 action.MatrixOf(solution->theta))};
}

}  // namespace isosign::sqisign
