#include "core/schemes/hybrid/hybrid.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/schemes/envelope.h"
#include "core/schemes/standard/standard.h"

namespace isosign {
namespace {

// The sizes of the Ed25519 half, which comes first.
constexpr size_t kPrivateKeySize = 32;
constexpr size_t kPublicKeySize = 44;
constexpr size_t kSignatureSize = 64;

std::array<ByteView, 2> Halves(ByteView both, size_t first_size) {
  return {both.first(first_size), both.subspan(first_size)};
}

class Hybrid final : public EnvelopedAlgorithm {
 public:
  Hybrid(uint8_t id, const Algorithm& other)
      : EnvelopedAlgorithm(id, Describe(other.info())),
        halves_{&Ed25519(), &other} {}

  batch::Work Cost(Operation operation) const override {
    return halves_[0]->Cost(operation) + halves_[1]->Cost(operation);
  }
  batch::Work LoadCost() const override {
    return halves_[0]->LoadCost() + halves_[1]->LoadCost();
  }
  bool LoadChecksKeyPair() const override {
    return halves_[1]->LoadChecksKeyPair();
  }

  Task<KeyPair> Generate(Secret entropy) const override {
    Secret private_key;
    Bytes public_key;
    for (size_t i = 0; i < 2; ++i) {
      const KeyPair half =
          co_await halves_[i]->Generate(Split(entropy, "key", i));
      private_key.Append(half.private_key.Expose());
      Append(public_key, half.public_key);
    }
    co_return KeyPair{std::move(private_key), WrapKey(public_key)};
  }

  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override {
    const ByteView body = co_await UnwrapKey(key.public_key);
    if (key.private_key.size() < kPrivateKeySize) co_return BadPrivateKey();
    auto signer = std::make_shared<HybridSigner>(*this, key.public_key);
    for (size_t i = 0; i < 2; ++i) {
      const KeyPair half = {
          Secret(Halves(key.private_key.Expose(), kPrivateKeySize)[i]),
          ToBytes(Halves(body, kPublicKeySize)[i])};
      signer->halves[i] = co_await halves_[i]->LoadSigner(half);
    }
    co_return signer;
  }

  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override {
    const ByteView body = co_await UnwrapKey(public_key);
    auto verifier = std::make_shared<HybridVerifier>(*this, public_key);
    for (size_t i = 0; i < 2; ++i) {
      const Bytes half = ToBytes(Halves(body, kPublicKeySize)[i]);
      verifier->halves[i] = co_await halves_[i]->LoadVerifier(half);
    }
    co_return verifier;
  }

 private:
  struct HybridSigner final : Signer {
    HybridSigner(const Hybrid& hybrid, Bytes public_key)
        : hybrid(hybrid), public_key(std::move(public_key)) {}

    Task<Bytes> Sign(Statement statement, Secret entropy) const override {
      Bytes signature = hybrid.SignatureHeader(public_key);
      for (size_t i = 0; i < 2; ++i) {
        const Bytes half =
            co_await halves[i]->Sign(hybrid.Bind(public_key, statement, i),
                                     hybrid.Split(entropy, "sign", i));
        Append(signature, half);
      }
      co_return signature;
    }

    const Hybrid& hybrid;
    Bytes public_key;
    std::array<std::shared_ptr<const Signer>, 2> halves;
  };

  struct HybridVerifier final : Verifier {
    HybridVerifier(const Hybrid& hybrid, Bytes public_key)
        : hybrid(hybrid), public_key(std::move(public_key)) {}

    Task<Verdict> Verify(Statement statement, Bytes signature) const override {
      const Verdict header = hybrid.CheckHeader(public_key, signature);
      if (!header.valid()) co_return header;
      const ByteView body = ByteView(signature).subspan(kSignatureHeaderSize);
      if (body.size() < kSignatureSize) {
        co_return Verdict::Invalid("the signature has the wrong length");
      }
      for (size_t i = 0; i < 2; ++i) {
        const Bytes half = ToBytes(Halves(body, kSignatureSize)[i]);
        const Verdict verdict = co_await halves[i]->Verify(
            hybrid.Bind(public_key, statement, i), half);
        if (!verdict.valid()) {
          co_return Verdict::Invalid(
              absl::StrCat(verdict.reason(), " (in the ",
                           hybrid.halves_[i]->info().name, " half)"));
        }
      }
      co_return Verdict::Valid();
    }

    const Hybrid& hybrid;
    Bytes public_key;
    std::array<std::shared_ptr<const Verifier>, 2> halves;
  };

  static AlgorithmInfo Describe(AlgorithmInfo info) {
    info.security_note =
        absl::StrCat("unforgeable while either Ed25519 or ", info.name,
                     " is; the latter has ", info.security_note);
    info.name += "-ed25519";
    info.digest = DigestKind::kSha512;
    info.binds_context = true;
    info.max_public_key_size += kKeyHeaderSize + kPublicKeySize;
    info.max_signature_size += kSignatureHeaderSize + kSignatureSize;
    return info;
  }

  // Derives independent entropy for one half.
  Secret Split(const Secret& entropy, const char* purpose, size_t half) const {
    return Xof(info().name, purpose)
        .Add(entropy)
        .AddNumber(half)
        .FinishSecret(kEntropySize);
  }

  // Returns the string that both halves sign, as a Statement for the algorithm
  // of `half`.
  Statement Bind(ByteView public_key, const Statement& statement,
                 size_t half) const {
    Bytes message = ToBytes(info().name);
    Append(message, Xof(info().name, "binding")
                        .Add(public_key)
                        .Add(statement.context())
                        .Add(statement.data())
                        .Finish(64));
    return *Statement::FromMessage(halves_[half]->info(), message, {});
  }

  std::array<const Algorithm*, 2> halves_;
};

}  // namespace

std::unique_ptr<Algorithm> MakeEd25519Hybrid(uint8_t id,
                                             const Algorithm& other) {
  return std::make_unique<Hybrid>(id, other);
}

}  // namespace isosign
