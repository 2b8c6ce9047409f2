// Implements SIUS's signing, and the signer's side of a proof.

#include <openssl/crypto.h>

#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/declassify.h"
#include "core/base/hash.h"
#include "core/schemes/sius/encoding.h"
#include "core/schemes/sius/scheme.h"

namespace isosign::sius {
namespace {

// Holds both answers for every round, of which the challenge picks one. The two
// together would reveal K_A.
class SiusResponder final : public Responder {
 public:
  void AddRound(Secret seed, Secret key_kernel) {
    answers_.push_back({std::move(seed), std::move(key_kernel)});
  }

  absl::StatusOr<Bytes> Respond(ByteView challenge) const override {
    if (challenge.size() != answers_.size() / 8) {
      return absl::InvalidArgumentError(
          absl::StrCat("the challenge has ", challenge.size(), " bytes, not ",
                       answers_.size() / 8));
    }
    Bytes response;
    for (size_t i = 0; i < answers_.size(); ++i) {
      Append(response, answers_[i][BitAt(challenge, i)].Expose());
    }
    return response;
  }

 private:
  std::vector<std::array<Secret, 2>> answers_;
};

class SiusSigner final : public Signer, public Prover {
 public:
  SiusSigner(const Scheme& scheme, KeyPair pair, const SigningKey& key)
      : scheme_(scheme), pair_(std::move(pair)), key_(key) {}

  const Prover* prover() const override { return this; }
  const std::string& algorithm_name() const override {
    return scheme_.info().name;
  }
  ByteView public_key() const override { return pair_.public_key; }

  Task<Bytes> Sign(Statement statement, Secret /*entropy*/) const override {
    SignRound round{&key_, scheme_.MessageScalar(public_key(), statement)};
    co_await scheme_.steps.sign.Surely(round);
    co_return ToBytes(PackSignature(scheme_.prime, round.signature).Expose());
  }

  Task<std::optional<Commitment>> Commit(Claim claim, Bytes verifier_commitment,
                                         Secret entropy) const override {
    const bool provable = co_await CanProve(claim);
    if (!provable) co_return std::optional<Commitment>();

    // The seed covers the verifier's commitment, which fixes the challenge, so
    // even repeated entropy cannot open both sides of one round.
    const Secret master = Xof(algorithm_name(), "proof seed")
                              .Add(entropy)
                              .Add(pair_.private_key)
                              .Add(verifier_commitment)
                              .FinishSecret(2 * kSeedSize);
    const Element k_m = co_await scheme_.MessageKernel(
        scheme_.MessageScalar(public_key(), claim.statement));
    std::vector<Secret> seeds;
    SecretVector<ProofRound> rounds(scheme_.rounds);
    for (size_t i = 0; i < rounds.size(); ++i) {
      seeds.push_back(Xof(algorithm_name(), "round seed")
                          .Add(master)
                          .AddNumber(i)
                          .FinishSecret(kSeedSize));
      rounds[i].blinding = scheme_.BlindingScalar(
          seeds[i].Expose(), i, verifier_commitment, public_key(), claim);
      rounds[i].message_kernel = &k_m;
      rounds[i].secret_kernel = &key_.kernel;
    }
    co_await scheme_.steps.blind.Surely(rounds);
    co_await scheme_.steps.complete_face.Surely(rounds);

    Bytes faces;
    auto responder = std::make_unique<SiusResponder>();
    for (size_t i = 0; i < rounds.size(); ++i) {
      Append(faces, Encode(scheme_.prime, rounds[i].face).Expose());
      responder->AddRound(std::move(seeds[i]),
                          Encode(scheme_.prime, rounds[i].key_kernel));
    }
    co_return std::optional(Commitment{std::move(faces), std::move(responder)});
  }

 private:
  // Returns whether the claim is true, or fails with FAILED_PRECONDITION if it
  // has no sound proof. The true signature stays secret: branches depend only
  // on this result, which the caller learns anyway.
  Task<bool> CanProve(const Claim& claim) const {
    const bool confirming = claim.kind == ProofKind::kConfirm;
    const std::optional<CurveWithBasis> offered =
        co_await scheme_.ReadSignature(claim.signature);
    if (!offered) {
      if (confirming) co_return false;
      co_return absl::FailedPreconditionError(
          "the signature is not a basis of a curve's 5-power torsion, so it is "
          "plainly false and has no proof");
    }

    SignRound truth{&key_,
                    scheme_.MessageScalar(public_key(), claim.statement)};
    co_await scheme_.steps.sign.Surely(truth);
    const Secret packed = PackSignature(scheme_.prime, truth.signature);
    if (Declassified(CRYPTO_memcmp(packed.Expose().data(),
                                   claim.signature.data(),
                                   packed.size()) == 0)) {
      co_return confirming;
    }

    // If the signature has the true curve but other points, some rounds lead to
    // E_AMC and some do not, so a signer could appear to prove either answer.
    ComparisonRound curves{truth.signature, offered->basis};
    const bool same_curve = co_await scheme_.steps.same_curve.On(curves);
    if (same_curve) {
      co_return absl::FailedPreconditionError(
          "the signature has the true curve with altered points, which SIUS "
          "can neither confirm nor disavow soundly");
    }
    co_return !confirming;
  }

  const Scheme& scheme_;
  KeyPair pair_;
  SigningKey key_;
};

}  // namespace

Task<std::shared_ptr<const Signer>> Scheme::LoadSigner(KeyPair key) const {
  const Integer secret = co_await keys.ReadPrivateKey(*this, key.private_key);
  SigningKey expanded{.secret = secret};
  co_await steps.expand_key.Surely(expanded);
  co_await CheckPair(key, Encode(prime, expanded.blinding_basis));
  co_return std::allocate_shared<SiusSigner>(WipingAllocator<SiusSigner>(),
                                             *this, std::move(key), expanded);
}

}  // namespace isosign::sius
