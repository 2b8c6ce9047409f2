#include "core/schemes/sidh/signature.h"

#include <utility>

#include "core/base/hash.h"

namespace isosign {
namespace {

constexpr size_t kSeedSize = 64;

}  // namespace

class SidhSignature::KeySigner final : public Signer {
 public:
  KeySigner(const SidhSignature& scheme, KeyPair key, const Element& kernel)
      : scheme_(scheme), key_(std::move(key)), kernel_(kernel) {}

  Task<Bytes> Sign(Statement statement, Secret entropy) const override {
    const Secret seed = Xof(scheme_.info().name, "seed")
                            .Add(entropy)
                            .Add(key_.private_key)
                            .Add(statement.context())
                            .Add(statement.data())
                            .FinishSecret(kSeedSize);
    const Bytes proof =
        co_await scheme_.Prove(key_.public_key, kernel_, statement, seed);
    Bytes signature = scheme_.SignatureHeader(key_.public_key);
    Append(signature, proof);
    co_return signature;
  }

 private:
  const SidhSignature& scheme_;
  KeyPair key_;
  Element kernel_;
};

class SidhSignature::KeyVerifier final : public Verifier {
 public:
  KeyVerifier(const SidhSignature& scheme, Bytes public_key,
              const CurveWithBasis& image)
      : scheme_(scheme), public_key_(std::move(public_key)), image_(image) {}

  Task<Verdict> Verify(Statement statement, Bytes signature) const override {
    const Verdict header = scheme_.CheckHeader(public_key_, signature);
    if (!header.valid()) co_return header;
    co_return co_await scheme_.CheckProof(
        public_key_, image_, statement,
        ByteView(signature).subspan(kSignatureHeaderSize));
  }

 private:
  const SidhSignature& scheme_;
  Bytes public_key_;
  CurveWithBasis image_;
};

SidhSignature::SidhSignature(uint8_t id, std::string name, const Prime& prime,
                             int secret_ell, size_t max_proof_size)
    : EnvelopedAlgorithm(
          id, {.name = std::move(name),
               .security = Security::kBroken,
               .security_note = kSidhAttackNote,
               .digest = DigestKind::kSha512,
               .binds_context = true,
               .max_public_key_size = kKeyHeaderSize + 3 * prime.fp2_size(),
               .max_signature_size = kSignatureHeaderSize + max_proof_size}),
      prime_(prime),
      secret_ell_(secret_ell) {}

Task<KeyPair> SidhSignature::Generate(Secret entropy) const {
  return keys().Generate(*this, std::move(entropy));
}

Task<std::shared_ptr<const Signer>> SidhSignature::LoadSigner(
    KeyPair key) const {
  const Integer secret = co_await keys().ReadPrivateKey(*this, key.private_key);
  const StoredBasis image = co_await keys().Image(secret);
  co_await CheckPair(key, Encode(prime_, image));
  const Element kernel = co_await keys().Kernel(secret);
  co_return std::allocate_shared<KeySigner>(WipingAllocator<KeySigner>(), *this,
                                            std::move(key), kernel);
}

Task<std::shared_ptr<const Verifier>> SidhSignature::LoadVerifier(
    Bytes public_key) const {
  const CurveWithBasis image = co_await keys().LoadPublicKey(*this, public_key);
  co_return std::make_shared<KeyVerifier>(*this, std::move(public_key), image);
}

}  // namespace isosign
