#include "core/torsion/cost.h"

#include "core/isogeny/plan.h"
#include "core/torsion/logarithm.h"

namespace isosign {
namespace {

// Converts an operation count to products in Fp². A square is about three
// quarters of a product, and the additions add a tenth.
constexpr double Products(int products, int squares) {
  return 1.1 * (products + 0.75 * squares);
}

// The costs of the three formulas of one small isogeny.
struct StepCost {
  double multiply, codomain, evaluate;
};

constexpr StepCost CostOfStep(int ell) {
  if (ell == 2) return {Products(8, 4), Products(0, 4), Products(6, 2)};
  if (ell == 3) return {Products(7, 5), Products(2, 3), Products(4, 2)};
  return {Products(12, 6), Products(10, 8), Products(8, 2)};
}

// Returns the cost of one exponentiation in Fp. A test for squares takes one,
// and a square root takes two.
batch::Work PowerCost(const Prime& prime) { return {&prime, 0.4 * prime.bits}; }

batch::Work LiftCost(const Prime& prime) { return 2 * PowerCost(prime); }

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

batch::Work FindBasisCost(const Prime& prime, int ell) {
  const batch::Work two = MultiplyCost(prime, 2);
  const batch::Work three = MultiplyCost(prime, 3);
  if (ell == 2) return 3 * PowerCost(prime) + 3 * three + 2 * two;
  // A candidate serves as P eight times in nine, and as Q twice in three.
  return (9.0 / 8 + 3.0 / 2) * (PowerCost(prime) + two + three) +
         LiftCost(prime);
}

batch::Work PairingCost(const Prime& prime, int ell, int others) {
  const double step = ell == 2 ? 11 + 8 * others : 16 + 12 * others;
  const double final_power = ell == 2 ? 1.75 * prime.b : 0.75 * prime.a;
  return {&prime, prime.Exponent(ell) * step + others * final_power};
}

batch::Work LogarithmCost(const Prime& prime, int ell) {
  return {&prime, LogarithmStrategy(prime, ell).cost};
}

batch::Work DecomposeKernelCost(const Prime& prime, int ell) {
  return 2 * (LiftCost(prime) + LogarithmCost(prime, ell)) +
         PairingCost(prime, ell, 2);
}

batch::Work DecomposeImageCost(const Prime& prime, int ell) {
  return 2 * (LiftCost(prime) + PairingCost(prime, ell, 2)) +
         4 * LogarithmCost(prime, ell);
}

batch::Work DecomposeBasisCost(const Prime& prime, int ell) {
  return DecomposeImageCost(prime, ell) + PairingCost(prime, ell, 1) +
         LogarithmCost(prime, ell);
}

}  // namespace isosign
