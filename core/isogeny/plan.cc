#include "core/isogeny/plan.h"

#include <algorithm>
#include <tuple>

#include "core/base/check.h"
#include "core/base/memo.h"
#include "core/field/inverter.h"
#include "core/field/timing.h"
#include "core/isogeny/workspace.h"

// The kernels take the same time for any values, so zeros will do to time them.

namespace isosign {
namespace {

const WalkPlan& PlanOf(const Field& field, PrimePower degree, bool affine) {
  const int ell = degree.ell;
  const int steps = StepsOfDegree(degree);
  static auto& memo =
      *new Memo<std::tuple<const Kernels*, int, int, bool>, WalkPlan>;
  return memo.Get({&field.kernels(), ell, steps, affine}, [&] {
    const DegreeKernels& step =
        affine ? field.kernels().affine_four
               : field.kernels().OfDegree(ell == 2 ? 4 : ell);
    LimbBuffer zeros(Workspace::Size(field, 1));
    std::fill_n(zeros.data(), zeros.size(), 0);
    Workspace w(field, zeros.data());
    const double multiply = TimeKernel(
        [&] { step.multiply(w.point(0), w.point(0), w.curve(), 1); });
    const double codomain =
        TimeKernel([&] { step.codomain(w.curve(), w.map(), w.point(0)); });
    const double evaluate =
        TimeKernel([&] { step.evaluate(w.point(0), w.map()); });
    return WalkPlan{affine, &step, OptimalStrategy(steps, multiply, evaluate),
                    codomain, evaluate};
  });
}

// The seconds in which each group makes a point affine, as one of the field's.
double NormalizeCost(const Field& field) {
  struct Cost {
    double shared, each;
  };
  static auto& memo = *new Memo<const Kernels*, Cost>;
  const Cost& cost = memo.Get(&field.kernels(), [&] {
    const auto time = [&](size_t groups) {
      Fp2 z = Fp2::Constant(field.WithSize(groups * field.lanes()), 0);
      return TimeKernel([&] {
        Inverter().Invert({&z});
        z *= z;
      });
    };
    const double one = time(1);
    const double each = (time(9) - one) / 8;
    return Cost{one - each, each};
  });
  return cost.each + cost.shared / field.groups();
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
