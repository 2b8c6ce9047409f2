#include "core/schemes/sidh_sign/rounds.h"

#include <utility>

#include "core/curve/start.h"
#include "core/field/field_context.h"
#include "core/isogeny/walk.h"
#include "core/schemes/sidh/fault.h"
#include "core/schemes/sidh/keys.h"
#include "core/torsion/cost.h"
#include "core/torsion/decompose.h"
#include "core/torsion/find_basis.h"

namespace isosign::sidh_sign {
namespace {

using Signing = batch::Batch<SignerRound>;
using Verifying = batch::Batch<VerifierRound>;

// Computes a round's commitment, as in the first loop of Figure 2.
void Commit(const Signing& batch) {
  const Field& field = batch.field();
  const SecretVector<Subgroup> subgroups = batch.Gather(&SignerRound::psi);
  const Point secret_kernel = Point::Affine(batch.Load(
      [](const SignerRound& round) { return *round.secret_kernel; }));
  const Isogeny psi = Walk(
      StartCurve(field), StartGenerator(field, 3, subgroups), 3,
      {DualKernelPreimage(StartBasis(field, 3), 3, subgroups), secret_kernel});
  const auto [a, dual_kernel, bottom_kernel] = batch.Divide(
      Coefficient(psi.codomain), X(psi.images[0]), X(psi.images[1]));

  // E2 is sent whatever the challenge is, so a variable-time search may depend
  // on it.
  const Fp2 e2 = Declassified(a);
  const FoundBasis found = FindBasisVartime(batch.inverter(), e2, 3);
  const Isogeny bottom =
      Walk(psi.codomain, psi.images[1], 2, found.basis.Points());
  batch.Require(psi.valid & found.valid & bottom.valid);

  batch.Store(&SignerRound::e2, e2);
  batch.Store(&SignerRound::image,
              Normalize(batch, Basis::FromPoints(bottom.images)));
  batch.Store(&SignerRound::basis, AffineBasis{found.basis.p.x, found.basis.q.x,
                                               found.basis.difference.x});
  batch.Store(&SignerRound::dual_kernel, dual_kernel);
  batch.Store(&SignerRound::bottom_kernel, bottom_kernel);
}

// Sets each round's response to the index, in `basis`, of the subgroup of E2
// that the point `kernel` generates. Pairings and logarithms take the place of
// Algorithm 5.
void Respond(const Signing& batch, const Fp2& e2, const Basis& basis, int ell,
             Element SignerRound::* kernel) {
  const SecretVector<Subgroup> subgroups = DecomposeKernel(
      batch.inverter(), e2, basis, ell, Point::Affine(batch.Load(kernel)));
  for (size_t i = 0; i < batch.size(); ++i) batch[i].response = subgroups[i];
}

void OpenVerticals(const Signing& batch) {
  Respond(batch, batch.Load(&SignerRound::e2),
          Basis::Load(batch.field(), batch.Gather(&SignerRound::basis)), 3,
          &SignerRound::dual_kernel);
}

void OpenBottom(const Signing& batch) {
  const Fp2 e2 = batch.Load(&SignerRound::e2);
  const FoundBasis found = FindBasisVartime(batch.inverter(), e2, 2);
  batch.Require(found.valid);
  Respond(batch, e2, found.basis, 2, &SignerRound::bottom_kernel);
}

// Returns the deterministic basis of E2[ℓ^e], and charges the search to the
// signature's budget. Fails the rounds that have no basis.
Basis RequireBasis(const Verifying& batch, const Fp2& e2, int ell) {
  FoundBasis found = FindBasisVartime(batch.inverter(), e2, ell);
  ChargeSearch(batch, found, ell);
  RequireVartime(batch, found.valid,
                 ell == 2 ? "a round's curve has no basis of 2-power torsion"
                          : "a round's curve has no basis of 3-power torsion");
  return std::move(found.basis);
}

// Returns the isogeny whose kernel is the response's subgroup in `basis`.
Isogeny WalkResponse(const Verifying& batch, const Fp2& a, const Basis& basis,
                     int ell, std::vector<Point> carried = {}) {
  return Walk(Curve::WithCoefficient(a),
              Generator(a, basis, ell, batch.Gather(&VerifierRound::response)),
              ell, std::move(carried));
}

// Checks a round whose challenge bit is 0, as in Figure 3.
void CheckVerticals(const Verifying& batch) {
  const Field& field = batch.field();
  const Fp2 e2 = batch.Load(&VerifierRound::e2);
  // In a true basis every response has the right order, so `left` is valid.
  const Isogeny left = WalkResponse(batch, e2, RequireBasis(batch, e2, 3), 3);
  RequireVartime(batch,
                 left.valid & HaveSameJ(left.codomain, StartCurve(field)),
                 "a response does not lead back to the start curve");

  const Basis image = Basis::Load(field, batch.Gather(&VerifierRound::image));
  Mask defined(field, true);
  const auto [e3] = batch.inverter().Divide(defined, CoefficientThrough(image));
  RequireVartime(batch, defined, "a round's points determine no curve");
  const Isogeny right = WalkResponse(batch, e3, image, 3);
  RequireVartime(batch, right.valid,
                 "a response is not a kernel of the right order");
  const Fp2 e1 =
      batch.Load([](const VerifierRound& round) { return *round.e1; });
  RequireVartime(batch, HaveSameJ(right.codomain, Curve::WithCoefficient(e1)),
                 "a response does not lead back to the public key's curve");
}

// Checks a round whose challenge bit is 1, as in Figure 3.
void CheckBottom(const Verifying& batch) {
  const Fp2 e2 = batch.Load(&VerifierRound::e2);
  const Basis two = RequireBasis(batch, e2, 2);
  const Isogeny bottom =
      WalkResponse(batch, e2, two, 2, RequireBasis(batch, e2, 3).Points());
  // The kernel's order is right, as in CheckVerticals, so the walk fails only
  // for a kernel above (0, 0). An honest kernel is not there, since the secret
  // one is not and ψ fixes that point.
  RequireVartime(batch, bottom.valid, "a response lies above (0, 0)");
  batch.Store(&VerifierRound::image,
              Normalize(batch, Basis::FromPoints(bottom.images)));
}

const Steps* MakeSteps(const Prime& p) {
  const batch::Work vertical = LadderCost(p, 3) + WalkCost(p, 3);
  const batch::Work bottom = FindBasisCost(p, 3) + WalkCost(p, 2, 3);
  return new Steps{
      .commit = {StartLadderCost(p, 3) + WalkCost(p, 3, 2) + bottom, Commit},
      .respond = {{DecomposeKernelCost(p, 3), OpenVerticals},
                  {FindBasisCost(p, 2) + DecomposeKernelCost(p, 2),
                   OpenBottom}},
      .check = {{FindBasisCost(p, 3) + 2 * vertical, CheckVerticals},
                {FindBasisCost(p, 2) + LadderCost(p, 2) + bottom, CheckBottom}},
  };
}

}  // namespace

const Steps& Steps::Of(const Prime& prime) {
  static constexpr TableId<const Prime*, const Steps*> kSteps;
  return *FieldContext::Default().Table(kSteps, &prime,
                                        [&] { return MakeSteps(prime); });
}

}  // namespace isosign::sidh_sign
