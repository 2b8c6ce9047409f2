#include "core/schemes/sqisign/cost.h"

#include <array>
#include <cmath>

#include "core/schemes/scalar_cost.h"
#include "core/theta/chain.h"

// Costs are counted in products in Fp². A squaring costs about three quarters
// of a product, and the additions add a tenth.

namespace isosign::sqisign {
namespace {

// Returns the cost of a hinted basis: clearing the cofactor of two points, and
// a square root for their difference.
batch::Work HintedBasisCost(const Prime& prime, int torsion) {
  return {&prime, 2 * 5.0 * (prime.a - torsion) + prime.bits + 200};
}

// Returns the cost of two linear combinations of a basis, by scalars of `bits`
// bits.
batch::Work MatrixCost(const Prime& prime, int bits) {
  return {&prime, 2 * 15.0 * bits};
}

// Returns the cost of finding a hint, its basis, and that basis's matrix, which
// takes four pairings and logarithms.
batch::Work PublishCost(const Prime& prime, int torsion) {
  return HintedBasisCost(prime, torsion) +
         batch::Work{&prime, 150.0 * torsion + 6 * prime.bits};
}

// Returns the cost of an integer step, given its mean times in microseconds at
// levels I, III and V.
batch::Work IntegerCost(const Parameters& parameters,
                        const std::array<double, 3>& microseconds) {
  const size_t level = parameters.challenge_bits / 64 - 2;
  return batch::Work{&parameters.prime} + ScalarCost(microseconds.at(level));
}

}  // namespace

batch::Work ExpandKeyCost(const Parameters& parameters) {
  return HintedBasisCost(parameters.prime, parameters.key_torsion());
}

batch::Work VerifyCost(const Parameters& parameters) {
  const Prime& prime = parameters.prime;
  const int bits = parameters.challenge_bits;
  // The challenge takes a ladder, and a walk of bits/2 isogenies of degree 4
  // that carries one point.
  const batch::Work challenge = {&prime,
                                 bits * (11 + 6 + 2.6 * std::log2(bits / 2))};
  return challenge + 2 * HintedBasisCost(prime, parameters.response_torsion()) +
         MatrixCost(prime, parameters.response_torsion()) +
         theta::ChainCost(prime, parameters.response_length, 0);
}

batch::Work FindCurveCost(const Parameters& parameters) {
  const Prime& prime = parameters.prime;
  return MatrixCost(prime, prime.a) + theta::ChainCost(prime, prime.a - 2, 3);
}

batch::Work MakePublicKeyCost(const Parameters& parameters) {
  return PublishCost(parameters.prime, parameters.key_torsion());
}

batch::Work MakeResponseCost(const Parameters& parameters) {
  const Prime& prime = parameters.prime;
  const int bits = parameters.response_torsion();
  const batch::Work doublings = {&prime, 4 * 5.0 * (prime.a - bits)};
  return MatrixCost(prime, bits) + doublings +
         theta::ChainCost(prime, parameters.response_length, 3) +
         2 * PublishCost(prime, bits);
}

batch::Work ChooseKeyCost(const Parameters& parameters) {
  return IntegerCost(parameters, {850, 2100, 6500});
}

batch::Work CommitCost(const Parameters& parameters) {
  return IntegerCost(parameters, {500, 1100, 2800});
}

batch::Work RespondCost(const Parameters& parameters) {
  return IntegerCost(parameters, {1800, 4100, 10000});
}

}  // namespace isosign::sqisign
