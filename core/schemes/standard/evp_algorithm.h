// Implements Algorithm with OpenSSL's EVP interface. A subclass mainly says how
// its private key becomes an EVP_PKEY.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_EVP_ALGORITHM_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_EVP_ALGORITHM_H_

#include <openssl/evp.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/base/hash.h"
#include "core/base/openssl.h"
#include "core/schemes/algorithm.h"

namespace isosign {

using EvpKey = Owned<EVP_PKEY, EVP_PKEY_free>;
using EvpKeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// The base class of the standard algorithms.
class EvpAlgorithm : public Algorithm {
 public:
  const AlgorithmInfo& info() const final { return info_; }
  batch::Work Cost(Operation operation) const final;
  Task<KeyPair> Generate(Secret entropy) const final;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const final;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const final;
  bool Recognizes(ByteView public_key) const final;
  std::span<const KeyLayout> KeyLayouts() const final { return layouts_; }

 protected:
  static constexpr size_t kPrivateKeySize = 32;

  // `identifier` is the DER AlgorithmIdentifier of its public keys, and
  // `bare_sizes` are the sizes that the bare key inside a public key may have.
  EvpAlgorithm(AlgorithmInfo info, Bytes identifier,
               std::initializer_list<size_t> bare_sizes = {});

 private:
  // Returns how long the operation takes on the CPU of
  // docs/reference/performance.md.
  virtual double Microseconds(Operation /*operation*/) const { return 100; }

  // Derives a new private key from the output of `source`.
  virtual Secret DerivePrivateKey(Xof& source) const {
    return source.FinishSecret(kPrivateKeySize);
  }
  // Builds OpenSSL's key pair from a private key of kPrivateKeySize bytes.
  // Returns null if the bytes are not a valid key.
  virtual EvpKey Expand(const Secret& private_key) const = 0;

  absl::StatusOr<EvpKey> ParsePrivateKey(const Secret& private_key) const;
  absl::StatusOr<EvpKey> ParsePublicKey(ByteView der) const;

  AlgorithmInfo info_;
  Bytes identifier_;
  std::vector<KeyLayout> layouts_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_EVP_ALGORITHM_H_
