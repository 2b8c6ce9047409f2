#include "core/schemes/yoo/yoo.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "core/schemes/cost.h"
#include "core/schemes/sidh/keys.h"

namespace isosign {
namespace {

constexpr size_t kHashSize = 32;

// What a response opens.
enum Side : unsigned { kVerticals = 0, kBottom = 1 };

// The signer fills in all of this, and the verifier what its response gives.
struct Round {
  const Element* secret_kernel = nullptr;  // x(S)
  const CurveWithBasis* public_key = nullptr;
  Integer r;
  Element bottom_kernel;  // x(ψ(S))
  Element e1;             // The coefficient A.
  Element j2;
  // G of each response, by side.
  std::array<std::array<uint8_t, kHashSize>, 2> hashes;
};

using Rounds = batch::Batch<Round>;

void Commit(const Rounds& batch) {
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
  batch.Store(&Round::bottom_kernel, psi_s);
  batch.Store(&Round::j2, j2);
}

// No input can fail a check of order here: both bases have been checked, and
// then every r gives a kernel of the right order.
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

  const auto [e1, j2] =
      batch.Divide(Coefficient(left.codomain), JInvariant(right.codomain));
  batch.Store(&Round::e1, e1);
  batch.Store(&Round::j2, j2);
}

void WalkBottom(const Rounds& batch) {
  const Isogeny bottom =
      Walk(Curve::WithCoefficient(batch.Load(&Round::e1)),
           Point::Affine(batch.Load(&Round::bottom_kernel)), 3);
  batch.Require(bottom.valid);
  const auto [j2] = batch.Divide(JInvariant(bottom.codomain));
  batch.Store(&Round::j2, j2);
}

// x(S), once for each key.
struct KernelRound {
  Integer secret;
  Element x;
};

void FindKernel(const batch::Batch<KernelRound>& batch) {
  const auto [x] = batch.Divide(
      X(StartKernel(batch.field(), 3, batch.Gather(&KernelRound::secret))));
  batch.Store(&KernelRound::x, x);
}

class Yoo final : public EnvelopedAlgorithm {
 public:
  Yoo(uint8_t id, const Prime& prime, size_t rounds)
      : EnvelopedAlgorithm(id, Describe(prime, rounds)),
        prime_(prime),
        rounds_(rounds),
        keys_(prime, 3, 2),
        kernel_(StartLadderCost(prime, 3), FindKernel),
        commit_(StartLadderCost(prime, 2) + WalkCost(prime, 2, 1) +
                    WalkCost(prime, 3),
                Commit),
        verticals_(StartLadderCost(prime, 2) + LadderCost(prime, 2) +
                       2 * WalkCost(prime, 2),
                   WalkVerticals),
        bottom_(WalkCost(prime, 3), WalkBottom) {}

  batch::Work Cost(Operation operation) const override {
    if (operation == Operation::kGenerate) return keys_.image_cost();
    if (operation == Operation::kSign) return rounds_ * commit_.work();
    return rounds_ / 2.0 * (verticals_.work() + bottom_.work());
  }

  Task<KeyPair> Generate(Secret entropy) const override {
    return keys_.Generate(*this, std::move(entropy));
  }

  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override {
    co_await UnwrapKey(key.public_key).status();
    const Integer secret =
        co_await keys_.ReadPrivateKey(*this, key.private_key);
    KernelRound round{.secret = secret};
    co_await kernel_.Surely(round);
    co_return std::allocate_shared<YooSigner>(WipingAllocator<YooSigner>(),
                                              *this, std::move(key), round.x);
  }

  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override {
    const CurveWithBasis image =
        co_await keys_.LoadPublicKey(*this, public_key);
    co_return std::make_shared<YooVerifier>(*this, std::move(public_key),
                                            image);
  }

 private:
  class YooSigner final : public Signer {
   public:
    YooSigner(const Yoo& yoo, KeyPair key, const Element& kernel)
        : yoo_(yoo), key_(std::move(key)), kernel_(kernel) {}

    Task<Bytes> Sign(Statement statement, Secret entropy) const override {
      return yoo_.Sign(key_, kernel_, std::move(statement), std::move(entropy));
    }

   private:
    const Yoo& yoo_;
    KeyPair key_;
    Element kernel_;
  };

  class YooVerifier final : public Verifier {
   public:
    YooVerifier(const Yoo& yoo, Bytes public_key, const CurveWithBasis& image)
        : yoo_(yoo), public_key_(std::move(public_key)), image_(image) {}

    Task<Verdict> Verify(Statement statement, Bytes signature) const override {
      return yoo_.Verify(public_key_, image_, std::move(statement),
                         std::move(signature));
    }

   private:
    const Yoo& yoo_;
    Bytes public_key_;
    CurveWithBasis image_;
  };

  static AlgorithmInfo Describe(const Prime& prime, size_t rounds) {
    return {
        .name = absl::StrCat("yoo-", prime.name),
        .security = Security::kBroken,
        .security_note = kSidhAttackNote,
        .digest = DigestKind::kSha512,
        .binds_context = true,
        .max_public_key_size = kKeyHeaderSize + 3 * prime.fp2_size(),
        .max_signature_size = kSignatureHeaderSize + 2 * rounds / 8 +
                              rounds * (2 * prime.fp2_size() + kHashSize),
    };
  }

  Secret EncodeResponse(const Round& round, Side side) const {
    if (side == kVerticals) return EncodeScalar(prime_, 2, round.r);
    Secret response = Encode(prime_, round.e1);
    response.Append(Encode(prime_, round.bottom_kernel).Expose());
    return response;
  }

  bool ReadResponse(ByteReader& reader, Side side, Round& round) const {
    if (side == kVerticals) {
      const std::optional<Integer> r = ReadScalar(prime_, 2, reader);
      round.r = r.value_or(0);
      return r.has_value();
    }
    const std::optional<Element> e1 = ReadElement(prime_, reader);
    const std::optional<Element> kernel = ReadElement(prime_, reader);
    if (!e1 || !kernel) return false;
    round.e1 = *e1;
    round.bottom_kernel = *kernel;
    return true;
  }

  size_t ResponseSize(Side side) const {
    return side == kVerticals ? ScalarSize(prime_, 2) : 2 * prime_.fp2_size();
  }

  // Unruh's G.
  void HashResponse(size_t index, Side side, Round& round) const {
    Xof(info().name, "response")
        .AddNumber(index)
        .AddNumber(side)
        .Add(EncodeResponse(round, side))
        .Fill(round.hashes[side]);
  }

  // J. Bit i of `order` is the side whose hash comes first in round i.
  Bytes Challenge(ByteView public_key, const Statement& statement,
                  ByteView order, std::span<const Round* const> rounds) const {
    Xof hash(info().name, "challenge");
    hash.Add(public_key)
        .Add(statement.context())
        .Add(statement.data())
        .Add(order);
    for (size_t i = 0; i < rounds_; ++i) {
      const Round& round = *rounds[i];
      hash.Add(Encode(prime_, round.e1)).Add(Encode(prime_, round.j2));
      hash.Add(round.hashes[BitAt(order, i)]);
      hash.Add(round.hashes[1 - BitAt(order, i)]);
    }
    return hash.Finish(rounds_ / 8);
  }

  // J picks the first or the second response.
  static Side Opened(ByteView challenge, ByteView order, size_t index) {
    return static_cast<Side>(BitAt(challenge, index) ^ BitAt(order, index));
  }

  Task<Bytes> Sign(const KeyPair& key, const Element& kernel,
                   Statement statement, Secret entropy) const;
  Task<Verdict> Verify(ByteView public_key, const CurveWithBasis& image,
                       Statement statement, Bytes signature) const;

  const Prime& prime_;
  size_t rounds_;
  SidhKeys keys_;
  batch::Step<KernelRound> kernel_;
  batch::Step<Round> commit_;
  batch::Step<Round> verticals_;
  batch::Step<Round> bottom_;
};

Task<Bytes> Yoo::Sign(const KeyPair& key, const Element& kernel,
                      Statement statement, Secret entropy) const {
  // The key and the statement go in too, so that repeated entropy cannot open
  // both sides of one round.
  const Secret seed = Xof(info().name, "seed")
                          .Add(entropy)
                          .Add(key.private_key)
                          .Add(statement.context())
                          .Add(statement.data())
                          .FinishSecret(2 * kHashSize);
  // It is sent in the signature, so it may steer an address.
  const Bytes order = Xof(info().name, "order").Add(seed).Finish(rounds_ / 8);

  SecretVector<Round> rounds(rounds_);
  for (size_t i = 0; i < rounds_; ++i) {
    const Secret r = Xof(info().name, "round")
                         .Add(seed)
                         .AddNumber(i)
                         .FinishSecret(ScalarSize(prime_, 2));
    rounds[i].r = Integer::FromBytes(r.Expose()).LowBits(prime_.a);
    rounds[i].secret_kernel = &kernel;
  }
  co_await commit_.Surely(rounds);

  std::vector<const Round*> in_order;
  for (size_t i = 0; i < rounds_; ++i) {
    HashResponse(i, kVerticals, rounds[i]);
    HashResponse(i, kBottom, rounds[i]);
    in_order.push_back(&rounds[i]);
  }
  const Bytes challenge = Challenge(key.public_key, statement, order, in_order);

  Bytes signature = SignatureHeader(key.public_key);
  Append(signature, challenge);
  Append(signature, order);
  for (size_t i = 0; i < rounds_; ++i) {
    const Side side = Opened(challenge, order, i);
    Append(signature, EncodeResponse(rounds[i], side).Expose());
    Append(signature, rounds[i].hashes[1 - side]);
  }
  co_return signature;
}

Task<Verdict> Yoo::Verify(ByteView public_key, const CurveWithBasis& image,
                          Statement statement, Bytes signature) const {
  const Verdict header = CheckHeader(public_key, signature);
  if (!header.valid()) co_return header;
  ByteReader reader(ByteView(signature).subspan(kSignatureHeaderSize));
  const std::optional<ByteView> challenge = reader.Take(rounds_ / 8);
  const std::optional<ByteView> order = reader.Take(rounds_ / 8);
  size_t expected = 0;
  for (size_t i = 0; order && i < rounds_; ++i) {
    expected += ResponseSize(Opened(*challenge, *order, i)) + kHashSize;
  }
  if (!order || reader.remaining() != expected) {
    co_return Verdict::Invalid("the signature has the wrong length");
  }

  std::array<std::vector<Round>, 2> by_side;
  for (std::vector<Round>& rounds : by_side) rounds.reserve(rounds_);
  std::vector<const Round*> in_order;
  for (size_t i = 0; i < rounds_; ++i) {
    const Side side = Opened(*challenge, *order, i);
    Round& round = by_side[side].emplace_back();
    round.public_key = &image;
    if (!ReadResponse(reader, side, round)) {
      co_return Verdict::Invalid("a number in the signature is out of range");
    }
    HashResponse(i, side, round);
    std::ranges::copy(*reader.Take(kHashSize), round.hashes[1 - side].begin());
    in_order.push_back(&round);
  }

  const bool walked = co_await (verticals_.On(by_side[kVerticals]) +
                                bottom_.On(by_side[kBottom]));
  if (!walked) {
    co_return Verdict::Invalid("a response is no kernel of the right order");
  }
  if (!std::ranges::equal(Challenge(public_key, statement, *order, in_order),
                          *challenge)) {
    co_return Verdict::Invalid(
        "the signature does not match this message, context and key");
  }
  co_return Verdict::Valid();
}

}  // namespace

std::unique_ptr<Algorithm> MakeYoo(uint8_t id, const Prime& prime,
                                   size_t rounds) {
  return std::make_unique<Yoo>(id, prime, rounds);
}

}  // namespace isosign
