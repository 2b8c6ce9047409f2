// Makes SQIsign keys and signatures. See
// docs/specifications/sqisign-signing.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_SIGNER_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_SIGNER_H_

#include <memory>
#include <optional>

#include "core/schemes/sqisign/secret_key.h"
#include "core/schemes/sqisign/verifier.h"

namespace isosign::sqisign {

class Scheme;

// The reference's KeyGen for a seed of kSeedSize bytes. Gives nothing if it
// must start again from another seed.
Task<std::optional<KeyPair>> GenerateFromSeed(const Scheme& scheme,
                                              Secret seed);

// Tries seeds that are derived from the entropy, until one gives a key.
Task<KeyPair> GenerateKey(const Scheme& scheme, Secret entropy);

class KeySigner final : public Signer {
 public:
  // A malformed key is INVALID_ARGUMENT.
  static Task<std::shared_ptr<const KeySigner>> Load(const Scheme& scheme,
                                                     KeyPair pair);

  // For Load alone.
  KeySigner(const Scheme& scheme, Secret encoded, const SecretKey& key,
            std::shared_ptr<const KeyVerifier> verifier);
  ~KeySigner() override;

  // Tries seeds that are derived from the entropy, the key and the message,
  // until one gives a signature.
  Task<Bytes> Sign(Statement statement, Secret entropy) const override;

  // The reference's Sign for a seed of kSeedSize bytes, which must never serve
  // twice. Gives nothing if it must start again from another seed. A signature
  // that does not verify is not given out, and is an INTERNAL error.
  Task<std::optional<Bytes>> SignFromSeed(const Statement& statement,
                                          Secret seed) const;

 private:
  const Scheme& scheme_;
  Secret encoded_;
  SecretKey key_;
  std::shared_ptr<const KeyVerifier> verifier_;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SIGNER_H_
