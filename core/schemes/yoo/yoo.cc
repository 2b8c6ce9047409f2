#include "core/schemes/yoo/yoo.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"
#include "core/base/hash.h"
#include "core/schemes/sidh/signature.h"
#include "core/schemes/yoo/rounds.h"

namespace isosign {
namespace yoo {
namespace {

class Yoo final : public SidhSignature {
 public:
  Yoo(uint8_t id, const Prime& prime, size_t rounds, YooForm form)
      : SidhSignature(
            id,
            absl::StrCat("yoo-", prime.name,
                         form == YooForm::kCompressed ? "-compressed" : ""),
            prime, 3,
            2 * rounds / 8 +
                rounds * (Responses(prime, form).Size(kBottom) + kHashSize)),
        rounds_(rounds),
        responses_(prime, form),
        steps_(prime, form) {}

  batch::Work Cost(Operation operation) const override {
    if (operation == Operation::kGenerate) return keys().image_cost();
    if (operation == Operation::kSign) return rounds_ * steps_.commit.work();
    return rounds_ / 2.0 * (steps_.verticals.work() + steps_.bottom.work());
  }

 private:
  // Computes Unruh's hash G of one response, and stores it in the round.
  void HashResponse(size_t index, Side side, Round& round) const {
    Xof(info().name, "response")
        .AddNumber(index)
        .AddNumber(side)
        .Add(responses_.Encode(round, side))
        .Fill(round.hashes[side]);
  }

  // Returns the challenge J, which has one bit for each round. Bit i of
  // `order`, the thesis's ch_{i,0}, is the side whose hash comes first in round
  // i.
  Bytes Challenge(ByteView public_key, const Statement& statement,
                  ByteView order, std::span<const Round* const> rounds) const {
    Xof hash(info().name, "challenge");
    hash.Add(public_key)
        .Add(statement.context())
        .Add(statement.data())
        .Add(order);
    for (size_t i = 0; i < rounds_; ++i) {
      const Round& round = *rounds[i];
      hash.Add(Encode(prime(), round.e1)).Add(Encode(prime(), round.j2));
      hash.Add(round.hashes[BitAt(order, i)]);
      hash.Add(round.hashes[1 - BitAt(order, i)]);
    }
    return hash.Finish(rounds_ / 8);
  }

  // Returns the side that round `index` opens. Its bit of J picks the first or
  // the second response in the round's order.
  static Side Opened(ByteView challenge, ByteView order, size_t index) {
    return static_cast<Side>(BitAt(challenge, index) ^ BitAt(order, index));
  }

  Task<Bytes> Prove(ByteView public_key, const Element& kernel,
                    const Statement& statement,
                    const Secret& seed) const override;
  Task<Verdict> CheckProof(ByteView public_key, const CurveWithBasis& image,
                           const Statement& statement,
                           ByteView proof) const override;

  size_t rounds_;
  Responses responses_;
  RoundSteps steps_;
};

// This is Algorithm 6 of the thesis.
Task<Bytes> Yoo::Prove(ByteView public_key, const Element& kernel,
                       const Statement& statement, const Secret& seed) const {
  // The order is sent in the signature, so it is safe to use as an index.
  const Bytes order =
      Declassified(Xof(info().name, "order").Add(seed).Finish(rounds_ / 8));

  SecretVector<Round> rounds(rounds_);
  for (size_t i = 0; i < rounds_; ++i) {
    const Secret r = Xof(info().name, "round")
                         .Add(seed)
                         .AddNumber(i)
                         .FinishSecret(ScalarSize(prime(), 2));
    rounds[i].r = Integer::FromBytes(r.Expose()).LowBits(prime().a);
    rounds[i].secret_kernel = &kernel;
  }
  co_await steps_.commit.Surely(rounds);

  std::vector<const Round*> in_order;
  for (size_t i = 0; i < rounds_; ++i) {
    HashResponse(i, kVerticals, rounds[i]);
    HashResponse(i, kBottom, rounds[i]);
    in_order.push_back(&rounds[i]);
  }
  // The challenge is safe to reveal, because it is sent in the signature.
  const Bytes challenge =
      Declassified(Challenge(public_key, statement, order, in_order));

  Bytes proof = challenge;
  Append(proof, order);
  for (size_t i = 0; i < rounds_; ++i) {
    const Side side = Opened(challenge, order, i);
    Append(proof, responses_.Encode(rounds[i], side).Expose());
    Append(proof, rounds[i].hashes[1 - side]);
  }
  co_return proof;
}

// This is Algorithm 8 of the thesis.
Task<Verdict> Yoo::CheckProof(ByteView public_key, const CurveWithBasis& image,
                              const Statement& statement,
                              ByteView proof) const {
  ByteReader reader(proof);
  const std::optional<ByteView> challenge = reader.Take(rounds_ / 8);
  const std::optional<ByteView> order = reader.Take(rounds_ / 8);
  size_t expected = 0;
  for (size_t i = 0; order && i < rounds_; ++i) {
    expected += responses_.Size(Opened(*challenge, *order, i)) + kHashSize;
  }
  if (!order || reader.remaining() != expected) {
    co_return Verdict::Invalid("the signature has the wrong length");
  }

  SearchBudget budget(rounds_);
  std::array<std::vector<Round>, 2> by_side;
  for (std::vector<Round>& rounds : by_side) rounds.reserve(rounds_);
  std::vector<const Round*> in_order;
  for (size_t i = 0; i < rounds_; ++i) {
    const Side side = Opened(*challenge, *order, i);
    Round& round = by_side[side].emplace_back();
    round.public_key = &image;
    round.budget = &budget;
    if (!responses_.Read(reader, side, round)) {
      co_return Verdict::Invalid("a number in the signature is out of range");
    }
    HashResponse(i, side, round);
    std::ranges::copy(*reader.Take(kHashSize), round.hashes[1 - side].begin());
    in_order.push_back(&round);
  }

  const bool walked = co_await (steps_.verticals.On(by_side[kVerticals]) +
                                steps_.bottom.On(by_side[kBottom]));
  if (budget.overspent()) co_return Verdict::Invalid(SearchBudget::kFault);
  if (!walked) {
    const bool has_bases =
        std::ranges::all_of(by_side[kBottom], &Round::has_basis);
    co_return Verdict::Invalid(
        has_bases ? "a response is not a kernel of the right order"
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
