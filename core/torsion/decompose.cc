#include "core/torsion/decompose.h"

#include <array>

#include "core/torsion/logarithm.h"
#include "core/torsion/pairing.h"

// For K = [α]P + [β]Q, t(K, Q) = t(P, Q)^α and t(K, P) = t(P, Q)^-β. Logarithms
// to the fixed base therefore give λα and λβ, where the unit λ is the logarithm
// of t(P, Q).

namespace isosign {
namespace {

using SignedBasis = std::array<SignedPoint, 2>;

// (λα, λβ), for a point of order exactly ℓ^e.
SecretVector<Coordinates> ScaledCoordinates(Inverter& inverter, const Fp2& a,
                                            const SignedBasis& basis, int ell,
                                            const SignedPoint& point) {
  const std::vector<Fp2> with = TatePairings(inverter, a, ell, point, basis);
  const SecretVector<Integer> alphas = Logarithm(with[1], ell);
  const SecretVector<Integer> betas = Logarithm(Conjugate(with[0]), ell);
  SecretVector<Coordinates> out;
  for (size_t i = 0; i < alphas.size(); ++i) {
    out.push_back({alphas[i], betas[i]});
  }
  return out;
}

// λ times the matrix of `other`.
SecretVector<Matrix> ScaledMatrices(Inverter& inverter, const Fp2& a,
                                    const SignedBasis& basis, int ell,
                                    const SignedBasis& other) {
  const auto ps = ScaledCoordinates(inverter, a, basis, ell, other[0]);
  const auto qs = ScaledCoordinates(inverter, a, basis, ell, other[1]);
  SecretVector<Matrix> out;
  for (size_t i = 0; i < ps.size(); ++i) out.push_back({ps[i], qs[i]});
  return out;
}

}  // namespace

SecretVector<Subgroup> DecomposeKernel(Inverter& inverter, const Fp2& a,
                                       const Basis& basis, int ell,
                                       const Point& kernel) {
  SecretVector<Subgroup> out;
  for (const Coordinates& point :
       ScaledCoordinates(inverter, a, Lift(inverter, a, basis), ell,
                         Lift(inverter, a, kernel))) {
    out.push_back(SubgroupOf(a.field().prime(), ell, point));
  }
  return out;
}

// Miller's loop needs the full order, so here it runs from P and from Q.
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
      ScaledMatrices(inverter, a, lifted, ell, Lift(inverter, a, other));
  const Scalars& scalars = Scalars::Of(a.field().prime(), ell);
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = scalars.Multiply(scalars.Invert(lambdas[i]), out[i]);
  }
  return out;
}

// With the two bases' roles exchanged, λ is the degree.
SecretVector<Matrix> DecomposeImage(Inverter& inverter, const Fp2& a,
                                    const Basis& basis, int ell,
                                    const Basis& image, const Integer& degree) {
  SecretVector<Matrix> out = ScaledMatrices(
      inverter, a, Lift(inverter, a, image), ell, Lift(inverter, a, basis));
  const Scalars& scalars = Scalars::Of(a.field().prime(), ell);
  const Integer lambda = scalars.Reduce(degree);
  for (Matrix& matrix : out) {
    matrix = scalars.Multiply(lambda, scalars.Invert(matrix));
  }
  return out;
}

}  // namespace isosign
