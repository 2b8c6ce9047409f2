#include "core/schemes/sidh/compressed.h"

#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/field/field_context.h"
#include "core/isogeny/walk.h"
#include "core/schemes/sidh/fault.h"
#include "core/schemes/sidh/keys.h"
#include "core/torsion/cost.h"
#include "core/torsion/decompose.h"
#include "core/torsion/find_basis.h"

namespace isosign {
namespace {

constexpr int OtherEll(int ell) { return ell == 2 ? 3 : 2; }

// A parsed key: a curve, and the coordinates of φ(P) and φ(Q) in its
// deterministic basis. Only the subgroups <φ(P) + [k]φ(Q)> matter, so the
// matrix matters only up to a unit.
struct Key {
  Element a;
  Matrix image;
};

// Returns the size of an encoded key. Here and in EncodeKey and ReadKey, the
// key's points have order ℓ^e.
size_t KeySize(const Prime& prime, int ell) {
  return prime.fp2_size() + SubgroupSize(prime, ell) +
         2 * ScalarSize(prime, ell);
}

// Encodes a key. The matrix is scaled by the unit that turns φ(P) into the
// standard generator of its subgroup, so that the subgroup's index is enough
// for φ(P).
Bytes EncodeKey(const Prime& prime, int ell, const Key& key) {
  const Scalars& scalars = Scalars::Of(prime, ell);
  const Coordinates& p = key.image.p;
  const Subgroup subgroup = SubgroupOf(prime, ell, p);
  const Coordinates q = scalars.Multiply(
      scalars.Invert(Select(LiesAlongQ(prime, ell, subgroup), p.q, p.p)),
      key.image.q);
  Bytes bytes = ToBytes(Encode(prime, key.a).Expose());
  Append(bytes, EncodeSubgroup(prime, ell, subgroup).Expose());
  Append(bytes, EncodeScalar(prime, ell, q.p).Expose());
  Append(bytes, EncodeScalar(prime, ell, q.q).Expose());
  return bytes;
}

absl::StatusOr<Key> ReadKey(const Prime& prime, int ell, ByteView bytes) {
  if (bytes.size() != KeySize(prime, ell)) {
    return absl::InvalidArgumentError(absl::StrCat(
        ell == 3 ? "Alice" : "Bob", "'s compressed key on ", prime.name,
        " has ", KeySize(prime, ell), " bytes, not ", bytes.size()));
  }
  ByteReader reader(bytes);
  const std::optional<Element> a = ReadElement(prime, reader);
  if (!a) {
    return absl::InvalidArgumentError(
        "the curve's coefficient is unreduced: it is not below p");
  }
  const std::optional<Subgroup> p = ReadSubgroup(prime, ell, reader);
  const std::optional<Integer> q_p = ReadScalar(prime, ell, reader);
  const std::optional<Integer> q_q = ReadScalar(prime, ell, reader);
  if (!p || !q_p || !q_q) {
    return absl::InvalidArgumentError("a scalar is out of range");
  }
  const Matrix image = {CoordinatesOf(prime, ell, *p), {*q_p, *q_q}};
  const Scalars& scalars = Scalars::Of(prime, ell);
  if (!scalars.IsUnit(scalars.Determinant(image))) {
    return absl::InvalidArgumentError("the points P and Q are dependent");
  }
  if (ell == 2 && scalars.IsUnit(image.q.p)) {
    return absl::InvalidArgumentError("the point Q does not lie above (0, 0)");
  }
  return Key{*a, image};
}

struct CompressRound {
  StoredBasis plain;
  Key key;
};

void RunCompress(int ell, const batch::Batch<CompressRound>& batch) {
  const Basis image =
      Basis::Load(batch.field(), batch.Gather(&CompressRound::plain));
  const auto [a] = batch.Divide(CoefficientThrough(image));
  // The curve is safe to reveal, because it is part of the public key.
  const auto [basis, valid, last_candidate] =
      FindBasisVartime(batch.inverter(), Declassified(a), ell);
  batch.Require(valid);
  const SecretVector<Matrix> matrices =
      DecomposeImage(batch.inverter(), a, basis, ell, image,
                     batch.prime().Order(OtherEll(ell)));
  const SecretVector<Element> as = a.Values();
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i].key = {as[i], matrices[i]};
  }
}

struct BasisRound {
  Element a;
  StoredBasis basis;
  std::string fault;
};

void RunFindBasis(int ell, const batch::Batch<BasisRound>& batch) {
  const Fp2 a = batch.Load(&BasisRound::a);
  RequireVartime(batch, IsSmooth(Curve::WithCoefficient(a)),
                 "the curve is singular");
  const auto [basis, valid, last_candidate] =
      FindBasisVartime(batch.inverter(), a, ell);
  RequireVartime(batch, valid, "the curve is ordinary, not supersingular");
  batch.Store(&BasisRound::basis,
              AffineBasis{basis.p.x, basis.q.x, basis.difference.x});
}

struct AgreeRound {
  Element a;
  StoredBasis basis;
  Subgroup kernel;
  Element j;
};

void RunAgree(int ell, const batch::Batch<AgreeRound>& batch) {
  const Fp2 a = batch.Load(&AgreeRound::a);
  const Point kernel =
      Generator(a, Basis::Load(batch.field(), batch.Gather(&AgreeRound::basis)),
                ell, batch.Gather(&AgreeRound::kernel));
  const Isogeny phi = Walk(Curve::WithCoefficient(a), kernel, ell);
  batch.Require(phi.valid);
  batch.Store(&AgreeRound::j, batch.Divide(JInvariant(phi.codomain))[0]);
}

}  // namespace

struct CompressedSidh::Steps {
  Steps(const Prime& prime, int ell)
      : compress(FindBasisCost(prime, OtherEll(ell)) +
                     DecomposeImageCost(prime, OtherEll(ell)),
                 std::bind_front(RunCompress, OtherEll(ell))),
        find_basis(FindBasisCost(prime, ell),
                   std::bind_front(RunFindBasis, ell)),
        agree(LadderCost(prime, ell) + WalkCost(prime, ell),
              std::bind_front(RunAgree, ell)) {}

  batch::Step<CompressRound> compress;
  batch::Step<BasisRound> find_basis;
  batch::Step<AgreeRound> agree;
};

struct CompressedSidh::Peer {
  Key key;
  StoredBasis basis;
};

absl::StatusOr<const CompressedSidh*> CompressedSidh::Find(
    const std::string& prime, Side side) {
  static constexpr TableId<const Sidh*, std::unique_ptr<CompressedSidh>>
      kSchemes;
  ISOSIGN_ASSIGN_OR_RETURN(const Sidh* plain, Sidh::Find(prime, side));
  return FieldContext::Default()
      .Table(kSchemes, plain,
             [&] { return std::make_unique<CompressedSidh>(*plain); })
      .get();
}

CompressedSidh::CompressedSidh(const Sidh& plain)
    : plain_(plain),
      steps_(std::make_unique<Steps>(plain.prime(), plain.ell())) {}

CompressedSidh::~CompressedSidh() = default;

size_t CompressedSidh::public_key_size() const {
  return KeySize(plain_.prime(), OtherEll(plain_.ell()));
}

size_t CompressedSidh::peer_public_key_size() const {
  return KeySize(plain_.prime(), plain_.ell());
}

Task<Bytes> CompressedSidh::PublicKey(Secret secret) const {
  const Bytes plain = co_await plain_.PublicKey(std::move(secret));
  ByteReader reader(plain);
  CompressRound round{.plain = *ReadBasis(plain_.prime(), reader)};
  co_await steps_->compress.Surely(round);
  co_return EncodeKey(plain_.prime(), OtherEll(plain_.ell()), round.key);
}

Task<Verdict> CompressedSidh::Load(ByteView key, Validation validation,
                                   Peer& peer) const {
  const absl::StatusOr<Key> read = ReadKey(plain_.prime(), plain_.ell(), key);
  if (!read.ok()) {
    co_return Verdict::Invalid(std::string(read.status().message()));
  }
  BasisRound round{.a = read->a};
  const bool found = co_await steps_->find_basis.On(round);
  if (!found) co_return Verdict::Invalid(round.fault);
  peer = {*read, round.basis};
  if (validation == Validation::kSkip) co_return Verdict::Valid();

  // ReadKey has checked the points, and any basis will do to check the curve.
  Bytes plain = ToBytes(Encode(plain_.prime(), round.basis).Expose());
  co_return co_await plain_.Validate(std::move(plain));
}

Task<Verdict> CompressedSidh::Validate(Bytes peer_public_key) const {
  Peer peer;
  co_return co_await Load(peer_public_key, Validation::kValidate, peer);
}

Task<Secret> CompressedSidh::Agree(Secret secret, Bytes peer_public_key,
                                   Validation validation) const {
  const Integer k = co_await plain_.ReadSecret(secret);
  Peer peer;
  const Verdict verdict = co_await Load(peer_public_key, validation, peer);
  if (!verdict.valid()) {
    co_return absl::InvalidArgumentError(
        absl::StrCat("the peer's public key is invalid: ", verdict.reason()));
  }
  // Compute φ(P) + [k]φ(Q) on the coordinates and not on the curve, so that one
  // ladder is enough.
  const Prime& prime = plain_.prime();
  const Coordinates kernel =
      Scalars::Of(prime, plain_.ell()).Apply(peer.key.image, {1, k});
  AgreeRound round{.a = peer.key.a,
                   .basis = peer.basis,
                   .kernel = SubgroupOf(prime, plain_.ell(), kernel)};
  co_await steps_->agree.Surely(round);
  co_return Encode(prime, round.j);
}

}  // namespace isosign
