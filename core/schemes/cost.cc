#include "core/schemes/cost.h"

#include "core/isogeny/strategy.h"
#include "core/isogeny/walk.h"

namespace isosign {
namespace {

// A square is about three quarters of a product, and the sums add a tenth.
constexpr double Products(int products, int squares) {
  return 1.1 * (products + 0.75 * squares);
}

struct StepCost {
  double multiply, codomain, evaluate;
};

constexpr StepCost CostOfStep(int ell) {
  if (ell == 2) return {Products(8, 4), Products(0, 4), Products(6, 2)};
  if (ell == 3) return {Products(7, 5), Products(2, 3), Products(4, 2)};
  return {Products(12, 6), Products(10, 8), Products(8, 2)};
}

}  // namespace

batch::Work WalkCost(const Prime& prime, int ell, int carried) {
  const StepCost step = CostOfStep(ell);
  const int steps = WalkSteps(prime, ell);
  return {&prime, OptimalStrategy(steps, step.multiply, step.evaluate).cost +
                      steps * (step.codomain + carried * step.evaluate)};
}

batch::Work LadderCost(const Prime& prime, int ell) {
  return {&prime, prime.ScalarBits(ell) * Products(7, 4)};
}

batch::Work StartLadderCost(const Prime& prime, int ell) {
  return {&prime, prime.ScalarBits(ell) * Products(3, 2)};
}

batch::Work MultiplyCost(const Prime& prime, int ell) {
  return {&prime, WalkSteps(prime, ell) * CostOfStep(ell).multiply};
}

}  // namespace isosign
