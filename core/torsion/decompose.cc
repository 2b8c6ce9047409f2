#include "core/torsion/decompose.h"

#include <array>

#include "core/torsion/logarithm.h"
#include "core/torsion/pairing.h"
#include "core/torsion/scaled_coordinates.h"

namespace isosign {

SecretVector<Subgroup> DecomposeKernel(Inverter& inverter, const Fp2& a,
                                       const Basis& basis, int ell,
                                       const Point& kernel) {
  SecretVector<Subgroup> out;
  for (const Coordinates& point : ScaledCoordinates(
           inverter, a, Lift(inverter, a, basis),
           a.field().prime().FullPower(ell), Lift(inverter, a, kernel))) {
    out.push_back(SubgroupOf(a.field().prime(), ell, point));
  }
  return out;
}

// Miller's loop must start from a point of the full order, which `point` may
// lack, so here it runs from P and from Q.
SecretVector<Coordinates> DecomposePoint(Inverter& inverter, const Fp2& a,
                                         const Basis& basis, int ell,
                                         const Point& point) {
  const auto [p, q] = Lift(inverter, a, basis);
  const SignedPoint k = Lift(inverter, a, point);
  const std::vector<Fp2> from_p =
      TatePairings(inverter, a, ell, p, std::array{q, k});
  const std::vector<Fp2> from_q = TatePairings(inverter, a, ell, q, {&k, 1});
  const SecretVector<Integer> lambdas = Logarithm(from_p[0], ell);
  const SecretVector<Integer> alphas = Logarithm(Conjugate(from_q[0]), ell);
  const SecretVector<Integer> betas = Logarithm(from_p[1], ell);

  const Scalars& scalars = Scalars::Of(a.field().prime(), ell);
  const Mask identity = IsIdentity(point);
  SecretVector<Coordinates> out;
  for (size_t i = 0; i < lambdas.size(); ++i) {
    const Integer factor = Select(identity[i], 0, scalars.Invert(lambdas[i]));
    out.push_back(scalars.Multiply(factor, Coordinates{alphas[i], betas[i]}));
  }
  return out;
}

SecretVector<Matrix> DecomposeBasis(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& other) {
  const SignedBasis lifted = Lift(inverter, a, basis);
  const SecretVector<Integer> lambdas = Logarithm(
      TatePairings(inverter, a, ell, lifted[0], {&lifted[1], 1})[0], ell);
  SecretVector<Matrix> out =
      ScaledMatrices(inverter, a, lifted, a.field().prime().FullPower(ell),
                     Lift(inverter, a, other));
  const Scalars& scalars = Scalars::Of(a.field().prime(), ell);
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = scalars.Multiply(scalars.Invert(lambdas[i]), out[i]);
  }
  return out;
}

// This decomposes `basis` in `image`, and inverts the matrix. With the roles
// exchanged in that way, the factor λ of scaled_coordinates.h is the degree.
SecretVector<Matrix> DecomposeImage(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& image, const Integer& degree) {
  SecretVector<Matrix> out = ScaledMatrices(
      inverter, a, Lift(inverter, a, image), a.field().prime().FullPower(ell),
      Lift(inverter, a, basis));
  const Scalars& scalars = Scalars::Of(a.field().prime(), ell);
  const Integer lambda = scalars.Reduce(degree);
  for (Matrix& matrix : out) {
    matrix = scalars.Multiply(lambda, scalars.Invert(matrix));
  }
  return out;
}

}  // namespace isosign
