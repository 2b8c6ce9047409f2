#include "core/schemes/yoo/yoo.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/curve/start.h"
#include "core/schemes/cost.h"
#include "core/schemes/sidh/keys.h"
#include "core/schemes/yoo/rounds.h"

namespace isosign {
namespace yoo {
namespace {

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
  Yoo(uint8_t id, const Prime& prime, size_t rounds, YooForm form)
      : EnvelopedAlgorithm(id, Describe(prime, rounds, form)),
        prime_(prime),
        rounds_(rounds),
        responses_(prime, form),
        keys_(prime, 3, 2),
        kernel_(StartLadderCost(prime, 3), FindKernel),
        steps_(prime, form) {}

  batch::Work Cost(Operation operation) const override {
    if (operation == Operation::kGenerate) return keys_.image_cost();
    if (operation == Operation::kSign) return rounds_ * steps_.commit.work();
    return rounds_ / 2.0 * (steps_.verticals.work() + steps_.bottom.work());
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

  static AlgorithmInfo Describe(const Prime& prime, size_t rounds,
                                YooForm form) {
    const size_t longest = Responses(prime, form).Size(kBottom);
    return {
        .name = absl::StrCat("yoo-", prime.name,
                             form == YooForm::kCompressed ? "-compressed" : ""),
        .security = Security::kBroken,
        .security_note = kSidhAttackNote,
        .digest = DigestKind::kSha512,
        .binds_context = true,
        .max_public_key_size = kKeyHeaderSize + 3 * prime.fp2_size(),
        .max_signature_size = kSignatureHeaderSize + 2 * rounds / 8 +
                              rounds * (longest + kHashSize),
    };
  }

  // Unruh's G.
  void HashResponse(size_t index, Side side, Round& round) const {
    Xof(info().name, "response")
        .AddNumber(index)
        .AddNumber(side)
        .Add(responses_.Encode(round, side))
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
  Responses responses_;
  SidhKeys keys_;
  batch::Step<KernelRound> kernel_;
  RoundSteps steps_;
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
  co_await steps_.commit.Surely(rounds);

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
    Append(signature, responses_.Encode(rounds[i], side).Expose());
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
    expected += responses_.Size(Opened(*challenge, *order, i)) + kHashSize;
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
    if (!responses_.Read(reader, side, round)) {
      co_return Verdict::Invalid("a number in the signature is out of range");
    }
    HashResponse(i, side, round);
    std::ranges::copy(*reader.Take(kHashSize), round.hashes[1 - side].begin());
    in_order.push_back(&round);
  }

  const bool walked = co_await (steps_.verticals.On(by_side[kVerticals]) +
                                steps_.bottom.On(by_side[kBottom]));
  if (!walked) {
    const bool has_bases =
        std::ranges::all_of(by_side[kBottom], &Round::has_basis);
    co_return Verdict::Invalid(
        has_bases ? "a response is no kernel of the right order"
                  : "a response's curve is singular or not supersingular");
  }
  if (!std::ranges::equal(Challenge(public_key, statement, *order, in_order),
                          *challenge)) {
    co_return Verdict::Invalid(
        "the signature does not match this message, context and key");
  }
  co_return Verdict::Valid();
}

}  // namespace
}  // namespace yoo

std::unique_ptr<Algorithm> MakeYoo(uint8_t id, const Prime& prime,
                                   size_t rounds, YooForm form) {
  return std::make_unique<yoo::Yoo>(id, prime, rounds, form);
}

}  // namespace isosign
