#include "core/schemes/sius/rounds.h"

#include <utility>
#include <vector>

#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "core/torsion/cost.h"

namespace isosign::sius {
namespace {

using batch::Batch;

// Returns a function that selects one part of a round's face, for Load and
// Store.
auto OfFace(Element Face::* part) {
  return [part](ProofRound& round) -> Element& { return round.face.*part; };
}

// Loads the point whose x the member `kernel` of each round points to.
Point LoadKernel(const Batch<ProofRound>& batch,
                 const Element* ProofRound::* kernel) {
  return Point::Affine(batch.Load(
      [kernel](const ProofRound& round) { return *(round.*kernel); }));
}

void ExpandKey(const Batch<SigningKey>& batch) {
  const Field& field = batch.field();
  const Point k_a = StartKernel(field, 2, batch.Gather(&SigningKey::secret));
  std::vector<Point> bases = StartBasis(field, 3).Points();
  for (const Point& point : StartBasis(field, 5).Points())
    bases.push_back(point);
  const Isogeny phi_a = Walk(StartCurve(field), k_a, 2, std::move(bases));
  batch.Require(phi_a.valid);

  const auto [kernel, a] = batch.Divide(X(k_a), Coefficient(phi_a.codomain));
  batch.Store(&SigningKey::kernel, kernel);
  batch.Store(&SigningKey::a, a);
  batch.Store(&SigningKey::message_basis,
              Normalize(batch, Basis::FromPoints(phi_a.images, 0)));
  batch.Store(&SigningKey::blinding_basis,
              Normalize(batch, Basis::FromPoints(phi_a.images, 3)));
}

// Walks from E_A to E_AM. The paper goes by way of E_M instead, but E_A is the
// same for every message, which saves one of the paper's two walks.
void Sign(const Batch<SignRound>& batch) {
  const auto basis = [&](StoredBasis SigningKey::* which) {
    return Basis::Load(batch.field(),
                       batch.Gather([which](const SignRound& round) {
                         return round.key->*which;
                       }));
  };
  const Fp2 a = batch.Load([](const SignRound& round) { return round.key->a; });
  const Point k_m =
      Ladder(a, basis(&SigningKey::message_basis),
             batch.Gather(&SignRound::message), batch.prime().ScalarBits(3));
  const Isogeny phi = Walk(Curve::WithCoefficient(a), k_m, 3,
                           basis(&SigningKey::blinding_basis).Points());
  batch.Require(phi.valid);
  batch.Store(&SignRound::signature,
              Normalize(batch, Basis::FromPoints(phi.images)));
}

void RequireSameCurve(const Batch<ComparisonRound>& batch) {
  const auto curve_of = [&](StoredBasis ComparisonRound::* which) {
    return Curve::WithCoefficient(
        CoefficientThrough(Basis::Load(batch.field(), batch.Gather(which))));
  };
  batch.Require(HaveSameJ(curve_of(&ComparisonRound::first),
                          curve_of(&ComparisonRound::second)));
}

// Computes φ_C, and maps the points `carried` through it. Every c gives a
// kernel of order 5^c, so the walk needs no check.
Isogeny PhiC(const Batch<ProofRound>& batch, std::vector<Point> carried) {
  const Field& field = batch.field();
  return Walk(StartCurve(field),
              StartKernel(field, 5, batch.Gather(&ProofRound::blinding)), 5,
              std::move(carried));
}

void Blind(const Batch<ProofRound>& batch) {
  const Isogeny phi_c =
      PhiC(batch, {LoadKernel(batch, &ProofRound::message_kernel),
                   LoadKernel(batch, &ProofRound::secret_kernel)});
  const auto [a, k_m, k_a] = batch.Divide(
      Coefficient(phi_c.codomain), X(phi_c.images[0]), X(phi_c.images[1]));
  batch.Store(OfFace(&Face::a), a);
  batch.Store(OfFace(&Face::message_kernel), k_m);
  batch.Store(&ProofRound::key_kernel, k_a);
}

void CompleteFace(const Batch<ProofRound>& batch) {
  const Curve e_c = Curve::WithCoefficient(batch.Load(OfFace(&Face::a)));
  const Point k_m = Point::Affine(batch.Load(OfFace(&Face::message_kernel)));
  const Point k_a = Point::Affine(batch.Load(&ProofRound::key_kernel));
  const Isogeny to_ac = Walk(e_c, k_a, 2);
  const Isogeny to_mc = Walk(e_c, k_m, 3, {k_a});
  batch.Require(to_ac.valid);
  batch.Require(to_mc.valid);
  // An isogeny of odd degree keeps k_a's order, and keeps it from lying above
  // (0, 0). So this walk needs no check.
  const Isogeny to_amc = Walk(to_mc.codomain, to_mc.images[0], 2);

  const auto [j_ac, j_mc, j_amc] =
      batch.Divide(JInvariant(to_ac.codomain), JInvariant(to_mc.codomain),
                   JInvariant(to_amc.codomain));
  batch.Store(OfFace(&Face::j_ac), j_ac);
  batch.Store(OfFace(&Face::j_mc), j_mc);
  batch.Store(OfFace(&Face::j_amc), j_amc);
}

void Reblind(const Batch<ProofRound>& batch) {
  const Isogeny phi_c =
      PhiC(batch, {LoadKernel(batch, &ProofRound::message_kernel)});
  const Isogeny to_mc = Walk(phi_c.codomain, phi_c.images[0], 3);
  const auto [a, k_m, j_mc] =
      batch.Divide(Coefficient(phi_c.codomain), X(phi_c.images[0]),
                   JInvariant(to_mc.codomain));
  batch.Store(OfFace(&Face::a), a);
  batch.Store(OfFace(&Face::message_kernel), k_m);
  batch.Store(OfFace(&Face::j_mc), j_mc);
}

// The basis has been checked, so no input fails the check of the kernel's
// order.
void FindQuotient(const Batch<QuotientRound>& batch) {
  const Fp2 a =
      batch.Load([](const QuotientRound& round) { return round.domain->a; });
  const Basis basis =
      Basis::Load(batch.field(), batch.Gather([](const QuotientRound& round) {
        return round.domain->basis;
      }));
  const Point k_c = Ladder(a, basis, batch.Gather(&QuotientRound::blinding),
                           batch.prime().ScalarBits(5));
  const Isogeny phi_c = Walk(Curve::WithCoefficient(a), k_c, 5);
  batch.Require(phi_c.valid);
  const auto [j] = batch.Divide(JInvariant(phi_c.codomain));
  batch.Store(&QuotientRound::j, j);
}

}  // namespace

Steps::Steps(const Prime& p)
    : expand_key(StartLadderCost(p, 2) + WalkCost(p, 2, 6), ExpandKey),
      sign(LadderCost(p, 3) + WalkCost(p, 3, 3), Sign),
      same_curve({&p, 40}, RequireSameCurve),
      blind(StartLadderCost(p, 5) + WalkCost(p, 5, 2), Blind),
      complete_face(2 * WalkCost(p, 2) + WalkCost(p, 3, 1), CompleteFace),
      reblind(StartLadderCost(p, 5) + WalkCost(p, 5, 1) + WalkCost(p, 3),
              Reblind),
      quotient(LadderCost(p, 5) + WalkCost(p, 5), FindQuotient) {}

}  // namespace isosign::sius
