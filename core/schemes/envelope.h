// Defines the headers of the public keys and signatures of every algorithm
// except the standard ones. The numbers are sizes in bytes.
//
//   public key:  format (1) || algorithm id (1) || the scheme's bytes
//   signature:   format (1) || algorithm id (1) || key hint (16) || the rest
//
// The key hint is the start of the key's fingerprint. An undeniable signature
// has no header, since it must not name a key. Nor has a SQIsign signature,
// which other implementations must be able to read. DER starts with 0x30, so
// that is never a format number.

#ifndef ISOSIGN_CORE_SCHEMES_ENVELOPE_H_
#define ISOSIGN_CORE_SCHEMES_ENVELOPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/schemes/algorithm.h"

namespace isosign {

inline constexpr size_t kKeyHeaderSize = 2;
inline constexpr size_t kKeyHintSize = 16;
inline constexpr size_t kSignatureHeaderSize = kKeyHeaderSize + kKeyHintSize;

// The base class of every algorithm that uses these headers.
class EnvelopedAlgorithm : public Algorithm {
 public:
  const AlgorithmInfo& info() const final { return info_; }
  bool Recognizes(ByteView public_key) const final;
  std::span<const KeyLayout> KeyLayouts() const final { return {&layout_, 1}; }
  std::optional<ByteView> KeyHint(ByteView signature) const final;
  bool SignaturesNameKey() const final;

  // Returns the encoded public key: the header, followed by `body`.
  Bytes WrapKey(ByteView body) const;
  // Returns the body of a public key, after checking its header and that the
  // key has info().max_public_key_size bytes.
  absl::StatusOr<ByteView> UnwrapKey(ByteView public_key) const;
  // Checks that the pair's public key has the body `body`, which the caller
  // derived from the private key. If one private key could sign under two
  // public keys, repeated entropy would make it answer two challenges for the
  // same commitments.
  absl::Status CheckPair(const KeyPair& pair, const Secret& body) const;

  // Returns the header of the signatures that `public_key` verifies.
  Bytes SignatureHeader(ByteView public_key) const;
  // Returns an invalid verdict unless `signature` starts with
  // SignatureHeader(public_key).
  Verdict CheckHeader(ByteView public_key, ByteView signature) const;

  // These return the INVALID_ARGUMENT error for a malformed key.
  absl::Status BadPublicKey(std::string_view why) const;
  absl::Status BadPrivateKey() const;

 protected:
  enum class SignatureForm { kWithHeader, kBare };

  EnvelopedAlgorithm(uint8_t id, AlgorithmInfo info,
                     SignatureForm form = SignatureForm::kWithHeader);

 private:
  uint8_t id_;
  AlgorithmInfo info_;
  SignatureForm form_;
  KeyLayout layout_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_ENVELOPE_H_
