#include "core/schemes/isopok/rounds.h"

#include <utility>
#include <vector>

#include "core/curve/model.h"
#include "core/curve/start.h"
#include "core/curve/supersingular.h"
#include "core/isogeny/walk.h"
#include "core/torsion/cost.h"
#include "core/torsion/decompose.h"
#include "core/torsion/find_basis.h"

namespace isosign::isopok {
namespace {

using batch::Batch;

void ExpandKey(const Batch<SigningKey>& batch) {
  const Field& field = batch.field();
  const Point kernel = StartKernel(field, 2, batch.Gather(&SigningKey::secret));
  Isogeny phi =
      Walk(StartCurve(field), kernel, 2, StartBasis(field, 3).Points());
  const auto [x, a] = batch.Divide(X(kernel), Coefficient(phi.codomain));
  const Model e1 = Models(batch.inverter(), a).Canonical();
  for (Point& image : phi.images) image = e1.Map(image);

  // The canonical E1 is safe to reveal, because it is the public key.
  const FoundBasis found =
      FindBasisVartime(batch.inverter(), Declassified(e1.a), 3);
  batch.Require(phi.valid & found.valid);
  const SecretVector<Matrix> matrices = DecomposeBasis(
      batch.inverter(), e1.a, found.basis, 3, Basis::FromPoints(phi.images));
  batch.Store(&SigningKey::kernel, x);
  batch.Store(&SigningKey::e1, e1.a);
  for (size_t i = 0; i < batch.size(); ++i) batch[i].phi = matrices[i];
}

void WalkSquare(const Batch<SquareRound>& batch) {
  const Field& field = batch.field();
  const Point ker_phi = Point::Affine(
      batch.Load([](const SquareRound& round) { return round.key->kernel; }));
  const Point ker_psi =
      StartGenerator(field, 3, batch.Gather(&SquareRound::psi));
  const Isogeny psi = Walk(StartCurve(field), ker_psi, 3, {ker_phi});
  const Isogeny bottom = Walk(psi.codomain, psi.images[0], 2);
  batch.Require(psi.valid & bottom.valid);

  const auto [j2, j3, e2, kernel] =
      batch.Divide(JInvariant(psi.codomain), JInvariant(bottom.codomain),
                   Coefficient(psi.codomain), X(psi.images[0]));
  batch.Store(&SquareRound::j2, j2);
  batch.Store(&SquareRound::j3, j3);
  batch.Store(&SquareRound::e2, e2);
  batch.Store(&SquareRound::bottom_kernel, kernel);
}

void OpenBottom(const Batch<OpeningRound>& batch) {
  const Fp2 walked =
      batch.Load([](const OpeningRound& round) { return round.square->e2; });
  const Point kernel = Point::Affine(batch.Load(
      [](const OpeningRound& round) { return round.square->bottom_kernel; }));
  const Model e2 = Models(batch.inverter(), walked).Canonical();
  // The canonical E2 is safe to reveal, because these rounds' responses send
  // it.
  const FoundBasis found =
      FindBasisVartime(batch.inverter(), Declassified(e2.a), 2);
  batch.Require(found.valid);

  const SecretVector<Element> curves = e2.a.Values();
  const SecretVector<Subgroup> kernels =
      DecomposeKernel(batch.inverter(), e2.a, found.basis, 2, e2.Map(kernel));
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].bottom = {curves[i], kernels[i]};
  }
}

void CheckKey(const Batch<VerifyingKey>& batch) {
  const Fp2 a = batch.Load([](const VerifyingKey& key) { return key.e1.a; });
  // On p434 and p751, the check for a basis below makes this one redundant: 3^b
  // is so large that only a curve with (p + 1)² points has the whole torsion.
  batch.Require(IsSupersingular(a));
  batch.Require(IsEqual(Models(batch.inverter(), a).Canonical().a, a));
  // For a supersingular curve, this search can fail only on a toy prime.
  const FoundBasis found = FindBasisVartime(batch.inverter(), a, 3);
  batch.Require(found.valid);
  const auto& [p, q, difference] = found.basis;
  batch.Store([](VerifyingKey& key) -> StoredBasis& { return key.e1.basis; },
              AffineBasis{p.x, q.x, difference.x});
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].e0 = {{kStartCoefficient}, StoredStartBasis(batch.field(), 3)};
  }
}

// No input can fail the check of the kernel's order, here or in WalkBottom,
// since a subgroup in a true basis always has the right order.
void WalkVertical(const Batch<VerticalRound>& batch) {
  const Fp2 a =
      batch.Load([](const VerticalRound& round) { return round.domain->a; });
  const Basis basis =
      Basis::Load(batch.field(), batch.Gather([](const VerticalRound& round) {
        return round.domain->basis;
      }));
  const Point kernel =
      Generator(a, basis, 3, batch.Gather(&VerticalRound::kernel));
  const Isogeny vertical = Walk(Curve::WithCoefficient(a), kernel, 3);
  batch.Require(vertical.valid);
  const auto [j] = batch.Divide(JInvariant(vertical.codomain));
  batch.Store(&VerticalRound::j, j);
}

void WalkBottom(const Batch<BottomRound>& batch) {
  const Fp2 a =
      batch.Load([](const BottomRound& round) { return round.bottom.e2; });
  const SecretVector<Subgroup> kernels = batch.Gather(
      [](const BottomRound& round) { return round.bottom.kernel; });
  const Models models(batch.inverter(), a);
  const FoundBasis found = FindBasisVartime(batch.inverter(), a, 2);
  batch.Require(IsEqual(models.Canonical().a, a));
  batch.Require(found.valid);

  // The formulas fail for a kernel above (0, 0), and a third of these kernels
  // lie there. Only j(E3) is needed, so those rounds walk from another model of
  // E2.
  const Mask above_origin = LieAlongQ(batch.field(), 2, kernels);
  const Model model = Select(above_origin, models.moved(), models.given());
  const Curve e2 = Curve::WithCoefficient(model.a);
  const Isogeny bottom =
      Walk(e2, model.Map(Generator(a, found.basis, 2, kernels)), 2);
  batch.Require(bottom.valid);

  const auto [j2, j3] =
      batch.Divide(JInvariant(e2), JInvariant(bottom.codomain));
  batch.Store(&BottomRound::j2, j2);
  batch.Store(&BottomRound::j3, j3);
}

// Returns the cost of finding a curve's models: two square roots, each of which
// takes two exponentiations in Fp.
batch::Work ModelsCost(const Prime& prime) {
  return {&prime, 2.0 * prime.bits};
}

}  // namespace

Steps::Steps(const Prime& p)
    : expand_key(StartLadderCost(p, 2) + WalkCost(p, 2, 3) + ModelsCost(p) +
                     FindBasisCost(p, 3) + DecomposeBasisCost(p, 3),
                 ExpandKey),
      square(StartLadderCost(p, 3) + WalkCost(p, 3, 1) + WalkCost(p, 2),
             WalkSquare),
      open_bottom(
          ModelsCost(p) + FindBasisCost(p, 2) + DecomposeKernelCost(p, 2),
          OpenBottom),
      check_key(ModelsCost(p) + 3 * FindBasisCost(p, 3), CheckKey),
      walk_vertical(LadderCost(p, 3) + WalkCost(p, 3), WalkVertical),
      walk_bottom(ModelsCost(p) + FindBasisCost(p, 2) + LadderCost(p, 2) +
                      WalkCost(p, 2),
                  WalkBottom) {}

}  // namespace isosign::isopok
