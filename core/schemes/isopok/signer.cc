// Implements isopok's key generation and signing.

#include <utility>
#include <vector>

#include "core/base/declassify.h"
#include "core/schemes/isopok/scheme.h"
#include "core/schemes/private_key.h"

namespace isosign::isopok {
namespace {

class IsopokSigner final : public Signer {
 public:
  IsopokSigner(const Scheme& scheme, KeyPair pair, const SigningKey& key)
      : scheme_(scheme), pair_(std::move(pair)), key_(key) {}

  Task<Bytes> Sign(Statement statement, Secret entropy) const override {
    const Secret master =
        scheme_.MasterSeed(entropy, pair_.private_key, statement);
    const Bytes salt = scheme_.Salt(master);

    std::vector<RoundSecrets> secrets;
    std::vector<Secret> r2;
    SecretVector<SquareRound> squares;
    squares.reserve(scheme_.rounds);
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      secrets.push_back(scheme_.SecretsOf(master, i));
      LeftSide left = scheme_.Expand(salt, i, secrets[i].seed.Expose());
      r2.push_back(std::move(left.r2));
      squares.push_back({&key_, left.psi});
    }
    co_await scheme_.steps.square.Surely(squares);

    std::vector<Commitments> commitments(scheme_.rounds);
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      commitments[i].c2 =
          scheme_.CommitToE2(salt, i, r2[i].Expose(), squares[i].j2);
      commitments[i].c3 =
          scheme_.CommitToE3(salt, i, secrets[i].r3.Expose(), squares[i].j3);
    }
    // The challenge is safe to reveal, because it is sent in the signature.
    const Bytes h = Declassified(
        scheme_.Challenge(pair_.public_key, statement, salt, commitments));
    const std::vector<Side> sides = scheme_.SidesOf(h);

    SecretVector<OpeningRound> openings;
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      if (sides[i] == Side::kBottom) openings.push_back({&squares[i]});
    }
    co_await scheme_.steps.open_bottom.Surely(openings);

    Bytes signature = scheme_.SignatureHeader(pair_.public_key);
    const auto send = [&](const Secret& part) {
      Append(signature, part.Expose());
    };
    Append(signature, salt);
    Append(signature, h);
    auto opening = openings.begin();
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      switch (sides[i]) {
        case Side::kLeft:
          send(secrets[i].seed);
          Append(signature, commitments[i].c3);
          break;
        case Side::kBottom:
          send(Encode(scheme_.prime, opening->bottom.e2));
          send(EncodeSubgroup(scheme_.prime, 2, opening->bottom.kernel));
          send(r2[i]);
          send(secrets[i].r3);
          ++opening;
          break;
        case Side::kRight:
          send(EncodeSubgroup(scheme_.prime, 3, ImageOf(squares[i].psi)));
          send(secrets[i].r3);
          Append(signature, commitments[i].c2);
          break;
      }
    }
    co_return signature;
  }

 private:
  // Returns ker ψ' = φ(ker ψ). The coordinates of its generator would leak the
  // matrix of φ, but its index as a subgroup looks as random as ker ψ does.
  Subgroup ImageOf(const Subgroup& psi) const {
    const Prime& prime = scheme_.prime;
    return SubgroupOf(
        prime, 3,
        Scalars::Of(prime, 3).Apply(key_.phi, CoordinatesOf(prime, 3, psi)));
  }

  const Scheme& scheme_;
  KeyPair pair_;
  SigningKey key_;
};

}  // namespace

Task<KeyPair> Scheme::Generate(Secret entropy) const {
  SigningKey key{.secret = SamplePrivateKey(*this, prime, 2, entropy)};
  co_await steps.expand_key.Surely(key);
  co_return KeyPair{EncodeScalar(prime, 2, key.secret),
                    WrapKey(Encode(prime, key.e1).Expose())};
}

Task<std::shared_ptr<const Signer>> Scheme::LoadSigner(KeyPair key) const {
  const Integer secret =
      co_await ReadPrivateKey(*this, prime, 2, key.private_key);
  SigningKey expanded{.secret = secret};
  co_await steps.expand_key.Surely(expanded);
  co_await CheckPair(key, Encode(prime, expanded.e1));
  co_return std::allocate_shared<IsopokSigner>(WipingAllocator<IsopokSigner>(),
                                               *this, std::move(key), expanded);
}

}  // namespace isosign::isopok
