#include "core/schemes/sqisign/cost.h"

#include <cmath>

#include "core/theta/chain.h"

// The unit is a product in Fp². A square is about three quarters of one, and
// the sums add a tenth.

namespace isosign::sqisign {
namespace {

// Two points lose their cofactor, and a square root gives their difference.
batch::Work HintedBasisCost(const Prime& prime, int torsion) {
  return {&prime, 2 * 5.0 * (prime.a - torsion) + prime.bits + 200};
}

// Two combinations of a basis, by scalars of this length.
batch::Work MatrixCost(const Prime& prime, int bits) {
  return {&prime, 2 * 15.0 * bits};
}

}  // namespace

batch::Work ExpandKeyCost(const Parameters& parameters) {
  return HintedBasisCost(parameters.prime, parameters.key_torsion());
}

batch::Work VerifyCost(const Parameters& parameters) {
  const Prime& prime = parameters.prime;
  const int bits = parameters.challenge_bits;
  // The ladder, and a walk of bits/2 steps that carries one point.
  const batch::Work challenge = {&prime,
                                 bits * (11 + 6 + 2.6 * std::log2(bits / 2))};
  return challenge + 2 * HintedBasisCost(prime, parameters.response_torsion()) +
         MatrixCost(prime, parameters.response_torsion()) +
         theta::ChainCost(prime, parameters.response_length, 0);
}

}  // namespace isosign::sqisign
