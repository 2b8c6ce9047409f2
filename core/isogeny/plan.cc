#include "core/isogeny/plan.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/base/check.h"
#include "core/field/field_context.h"
#include "core/field/inverter.h"
#include "core/field/timing.h"
#include "core/isogeny/workspace.h"

namespace isosign {
namespace {

// The arithmetic kernels take the same time for any values, so the next two
// functions time them on zeros.

KernelCosts::Isogeny MeasureIsogeny(const Field& field,
                                    const DegreeKernels& step) {
  LimbBuffer zeros(Workspace::Size(field, 1));
  std::fill_n(zeros.data(), zeros.size(), 0);
  Workspace w(field, zeros.data());
  return {
      .multiply = TimeKernel(
          [&] { step.multiply(w.point(0), w.point(0), w.curve(), 1); }),
      .codomain =
          TimeKernel([&] { step.codomain(w.curve(), w.map(), w.point(0)); }),
      .evaluate = TimeKernel([&] { step.evaluate(w.point(0), w.map()); }),
  };
}

KernelCosts::Normalization MeasureNormalization(const Field& field) {
  const auto time = [&](size_t groups) {
    Fp2 z = Fp2::Constant(field.WithSize(groups * field.lanes()), 0);
    return TimeKernel([&] {
      Inverter().Invert({&z});
      z *= z;
    });
  };
  const double one = time(1);
  const double per_group = (time(9) - one) / 8;
  return {.per_batch = one - per_group, .per_group = per_group};
}

const WalkPlan& PlanOf(const Field& field, PrimePower degree, bool affine) {
  const int ell = degree.ell;
  const int steps = StepsOfDegree(degree);
  static constexpr TableId<std::tuple<const Kernels*, int, int, bool>, WalkPlan>
      kPlans;
  return field.context().Table(
      kPlans, {&field.kernels(), ell, steps, affine}, [&] {
        const DegreeKernels& step =
            affine ? field.kernels().affine_four
                   : field.kernels().OfDegree(ell == 2 ? 4 : ell);
        const std::optional<KernelCosts>& given = field.context().given_costs();
        const KernelCosts::Isogeny cost =
            given ? (affine ? given->affine : given->projective)
                  : MeasureIsogeny(field, step);
        return WalkPlan{affine, &step,
                        OptimalStrategy(steps, cost.multiply, cost.evaluate),
                        cost.codomain, cost.evaluate};
      });
}

// Returns the seconds that each group of `field` spends to make a point affine,
// with its share of the batch's one inversion.
double NormalizeCost(const Field& field) {
  static constexpr TableId<const Kernels*, KernelCosts::Normalization> kCosts;
  const KernelCosts::Normalization& cost =
      field.context().Table(kCosts, &field.kernels(), [&] {
        const std::optional<KernelCosts>& given = field.context().given_costs();
        return given ? given->normalization : MeasureNormalization(field);
      });
  return cost.per_group + cost.per_batch / field.groups();
}

}  // namespace

const WalkPlan& PlanWalk(const Field& field, int ell, size_t carried,
                         StepForm form) {
  return PlanWalkOfDegree(field, field.prime().FullPower(ell), carried, form);
}

const WalkPlan& PlanWalkOfDegree(const Field& field, PrimePower degree,
                                 size_t carried, StepForm form) {
  ISOSIGN_CHECK(field.prime().HasTorsion(degree) && StepsOfDegree(degree) >= 1);
  if (degree.ell != 2) return PlanOf(field, degree, false);
  if (form != StepForm::kCheaper) {
    return PlanOf(field, degree, form == StepForm::kAffine);
  }
  const WalkPlan& projective = PlanOf(field, degree, false);
  if (field.groups() == 1) return projective;
  const WalkPlan& affine = PlanOf(field, degree, true);
  const auto per_step = [&](const WalkPlan& plan) {
    return plan.strategy.cost / StepsOfDegree(degree) + plan.step_cost +
           carried * plan.evaluate_cost;
  };
  return per_step(affine) + NormalizeCost(field) < per_step(projective)
             ? affine
             : projective;
}

}  // namespace isosign
