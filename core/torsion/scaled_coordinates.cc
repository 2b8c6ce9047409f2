#include "core/torsion/scaled_coordinates.h"

#include <vector>

#include "core/torsion/logarithm.h"

namespace isosign {

SecretVector<Coordinates> ScaledCoordinates(Inverter& inverter, const Fp2& a,
                                            const SignedBasis& basis,
                                            PrimePower order,
                                            const SignedPoint& point) {
  const std::vector<Fp2> with =
      TatePairingsOfOrder(inverter, a, order, point, basis);
  const SecretVector<Integer> alphas = LogarithmOfOrder(with[1], order);
  const SecretVector<Integer> betas =
      LogarithmOfOrder(Conjugate(with[0]), order);
  SecretVector<Coordinates> out;
  for (size_t i = 0; i < alphas.size(); ++i) {
    out.push_back({alphas[i], betas[i]});
  }
  return out;
}

SecretVector<Matrix> ScaledMatrices(Inverter& inverter, const Fp2& a,
                                    const SignedBasis& basis, PrimePower order,
                                    const SignedBasis& other) {
  const auto ps = ScaledCoordinates(inverter, a, basis, order, other[0]);
  const auto qs = ScaledCoordinates(inverter, a, basis, order, other[1]);
  SecretVector<Matrix> out;
  for (size_t i = 0; i < ps.size(); ++i) out.push_back({ps[i], qs[i]});
  return out;
}

}  // namespace isosign
