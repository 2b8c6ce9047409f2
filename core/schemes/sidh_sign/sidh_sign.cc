#include "core/schemes/sidh_sign/sidh_sign.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"
#include "core/schemes/sidh/signature.h"
#include "core/schemes/sidh_sign/rounds.h"
#include "core/schemes/sidh_sign/transcript.h"

namespace isosign {
namespace sidh_sign {
namespace {

class Scheme final : public SidhSignature {
 public:
  Scheme(uint8_t id, const Prime& prime, size_t rounds)
      : SidhSignature(id, absl::StrCat("sidh-sign-", prime.name), prime, 2,
                      rounds / 8 + rounds * OpeningSize(prime, kVerticals)),
        rounds_(rounds) {}

  batch::Work Cost(Operation operation) const override {
    if (operation == Operation::kGenerate) return keys().image_cost();
    if (operation == Operation::kSign) {
      return rounds_ * (steps().commit.work() + steps().respond.mean_work());
    }
    return rounds_ * steps().check.mean_work();
  }

 private:
  const Steps& steps() const { return Steps::Of(prime()); }

  Task<Bytes> Prove(ByteView public_key, const Element& kernel,
                    const Statement& statement,
                    const Secret& seed) const override;
  Task<Verdict> CheckProof(ByteView public_key, const CurveWithBasis& image,
                           const Statement& statement,
                           ByteView proof) const override;

  size_t rounds_;
};

Task<Bytes> Scheme::Prove(ByteView public_key, const Element& kernel,
                          const Statement& statement,
                          const Secret& seed) const {
  SecretVector<SignerRound> rounds(rounds_);
  for (size_t i = 0; i < rounds_; ++i) {
    const Secret random = Xof(info().name, "round")
                              .Add(seed)
                              .AddNumber(i)
                              .FinishSecret(kSampleSize);
    rounds[i].psi = SampleSubgroup(prime(), 3, random.Expose());
    rounds[i].secret_kernel = &kernel;
  }
  co_await steps().commit.Surely(rounds);

  // The challenge is safe to reveal, because it is sent in the signature.
  const Bytes challenge =
      Declassified(Challenge(info(), prime(), public_key, statement, rounds));
  batch::SureStages responses{steps().respond.On(rounds, challenge)};
  co_await std::move(responses);

  Bytes proof = challenge;
  for (size_t i = 0; i < rounds_; ++i) {
    AppendOpening(prime(), SideOf(challenge, i), rounds[i], proof);
  }
  co_return proof;
}

Task<Verdict> Scheme::CheckProof(ByteView public_key,
                                 const CurveWithBasis& image,
                                 const Statement& statement,
                                 ByteView proof) const {
  ByteReader reader(proof);
  const std::optional<ByteView> challenge = reader.Take(rounds_ / 8);
  size_t expected = 0;
  for (size_t i = 0; challenge && i < rounds_; ++i) {
    expected += OpeningSize(prime(), SideOf(*challenge, i));
  }
  if (!challenge || reader.remaining() != expected) {
    co_return Verdict::Invalid("the signature has the wrong length");
  }

  SearchBudget budget(rounds_);
  std::vector<VerifierRound> rounds(rounds_);
  for (size_t i = 0; i < rounds_; ++i) {
    rounds[i].e1 = &image.a;
    rounds[i].budget = &budget;
    if (!ReadOpening(prime(), SideOf(*challenge, i), reader, rounds[i])) {
      co_return Verdict::Invalid("a number in the signature is out of range");
    }
  }

  const bool passed = co_await steps().check.On(rounds, *challenge);
  if (budget.overspent()) co_return Verdict::Invalid(SearchBudget::kFault);
  if (!passed) {
    // Report a failed round's message. Any message sorts after the empty string
    // of a round that passed.
    co_return Verdict::Invalid(
        std::ranges::max_element(rounds, {}, &VerifierRound::fault)->fault);
  }
  if (!std::ranges::equal(
          Challenge(info(), prime(), public_key, statement, rounds),
          *challenge)) {
    co_return Verdict::Invalid(
        "the signature does not match this message, context and key");
  }
  co_return Verdict::Valid();
}

}  // namespace
}  // namespace sidh_sign

std::unique_ptr<Algorithm> MakeSidhSign(uint8_t id, const Prime& prime,
                                        size_t rounds) {
  return std::make_unique<sidh_sign::Scheme>(id, prime, rounds);
}

}  // namespace isosign
