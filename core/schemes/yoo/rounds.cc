#include "core/schemes/yoo/rounds.h"

#include <functional>
#include <optional>

#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "core/torsion/cost.h"
#include "core/torsion/decompose.h"
#include "core/torsion/find_basis.h"

namespace isosign::yoo {
namespace {

using Rounds = batch::Batch<Round>;

// Finds the deterministic basis of E1[3^b], and fails the rounds without one.
FoundBasis FindBasis(const Rounds& batch, const Fp2& e1) {
  // E1 is safe to reveal, because either response makes it public.
  FoundBasis found = FindBasisVartime(batch.inverter(), Declassified(e1), 3);
  // This check is redundant: without a basis the points are (0, 0), and the
  // walk from there fails. It is here so that nobody has to rely on that.
  batch.Require(found.valid);
  for (size_t i = 0; i < batch.size(); ++i) batch[i].has_basis = found.valid[i];
  return found;
}

// Finds the index of <ψ(S)> in E1's basis (Algorithm 16 of the thesis). G
// hashes every round's compressed response, opened or not, so ψ(S) is still
// secret here.
void Compress(const Rounds& batch, const Fp2& e1, const Point& kernel) {
  const SecretVector<Subgroup> subgroups = DecomposeKernel(
      batch.inverter(), e1, FindBasis(batch, e1).basis, 3, kernel);
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].bottom_subgroup = subgroups[i];
  }
}

// Returns a generator of <ψ(S)> from its index (Algorithm 17 of the thesis).
Point Decompress(const Rounds& batch, const Fp2& e1) {
  const FoundBasis found = FindBasis(batch, e1);
  ChargeSearch(batch, found, 3);
  return Generator(e1, found.basis, 3, batch.Gather(&Round::bottom_subgroup));
}

void Commit(YooForm form, const Rounds& batch) {
  const Field& field = batch.field();
  const Point s = Point::Affine(
      batch.Load([](const Round& round) { return *round.secret_kernel; }));
  const Point r = StartKernel(field, 2, batch.Gather(&Round::r));
  const Isogeny psi = Walk(StartCurve(field), r, 2, {s});
  const Isogeny bottom = Walk(psi.codomain, psi.images[0], 3);
  batch.Require(psi.valid & bottom.valid);

  const auto [e1, psi_s, j2] = batch.Divide(
      Coefficient(psi.codomain), X(psi.images[0]), JInvariant(bottom.codomain));
  batch.Store(&Round::e1, e1);
  batch.Store(&Round::j2, j2);
  if (form == YooForm::kPlain) {
    batch.Store(&Round::bottom_kernel, psi_s);
  } else {
    Compress(batch, e1, Point::Affine(psi_s));
  }
}

// Computes E1 and j(E2) from r. No input can fail the check of a kernel's order
// here: both bases have been checked, and then every r gives a kernel of the
// right order.
void WalkVerticals(const Rounds& batch) {
  const Field& field = batch.field();
  const SecretVector<Integer> r = batch.Gather(&Round::r);
  const Fp2 a =
      batch.Load([](const Round& round) { return round.public_key->a; });
  const Basis image = Basis::Load(field, batch.Gather([](const Round& round) {
    return round.public_key->basis;
  }));
  const Isogeny left = Walk(StartCurve(field), StartKernel(field, 2, r), 2);
  const Isogeny right =
      Walk(Curve::WithCoefficient(a), Ladder(a, image, r, field.prime().a), 2);
  batch.Require(left.valid & right.valid);

  const auto [e1, j2] =
      batch.Divide(Coefficient(left.codomain), JInvariant(right.codomain));
  batch.Store(&Round::e1, e1);
  batch.Store(&Round::j2, j2);
}

void WalkBottom(YooForm form, const Rounds& batch) {
  const Fp2 e1 = batch.Load(&Round::e1);
  const Isogeny bottom = Walk(
      Curve::WithCoefficient(e1),
      form == YooForm::kPlain ? Point::Affine(batch.Load(&Round::bottom_kernel))
                              : Decompress(batch, e1),
      3);
  batch.Require(bottom.valid);
  const auto [j2] = batch.Divide(JInvariant(bottom.codomain));
  batch.Store(&Round::j2, j2);
}

// Returns the cost that the compressed form adds to a step: finding the basis,
// plus `more`. It is zero for the plain form.
batch::Work WithBasis(YooForm form, const Prime& prime, batch::Work more) {
  return form == YooForm::kPlain ? batch::Work{}
                                 : FindBasisCost(prime, 3) + more;
}

}  // namespace

RoundSteps::RoundSteps(const Prime& prime, YooForm form)
    : commit(StartLadderCost(prime, 2) + WalkCost(prime, 2, 1) +
                 WalkCost(prime, 3) +
                 WithBasis(form, prime, DecomposeKernelCost(prime, 3)),
             std::bind_front(Commit, form)),
      verticals(StartLadderCost(prime, 2) + LadderCost(prime, 2) +
                    2 * WalkCost(prime, 2),
                WalkVerticals),
      bottom(WalkCost(prime, 3) + WithBasis(form, prime, LadderCost(prime, 3)),
             std::bind_front(WalkBottom, form)) {}

size_t Responses::Size(Side side) const {
  if (side == kVerticals) return ScalarSize(prime_, 2);
  return prime_.fp2_size() + (form_ == YooForm::kPlain
                                  ? prime_.fp2_size()
                                  : SubgroupSize(prime_, 3));
}

Secret Responses::Encode(const Round& round, Side side) const {
  if (side == kVerticals) return EncodeScalar(prime_, 2, round.r);
  const Secret kernel = form_ == YooForm::kPlain
                            ? isosign::Encode(prime_, round.bottom_kernel)
                            : EncodeSubgroup(prime_, 3, round.bottom_subgroup);
  Secret response = isosign::Encode(prime_, round.e1);
  response.Append(kernel.Expose());
  return response;
}

bool Responses::Read(ByteReader& reader, Side side, Round& round) const {
  const auto into = []<class T>(T& value, const std::optional<T>& read) {
    value = read.value_or(T{});
    return read.has_value();
  };
  if (side == kVerticals) return into(round.r, ReadScalar(prime_, 2, reader));
  if (!into(round.e1, ReadElement(prime_, reader))) return false;
  return form_ == YooForm::kPlain
             ? into(round.bottom_kernel, ReadElement(prime_, reader))
             : into(round.bottom_subgroup, ReadSubgroup(prime_, 3, reader));
}

}  // namespace isosign::yoo
