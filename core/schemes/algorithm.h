// The interface between the schemes and everything that uses them.
//
// Every operation is a task for the engine. A Signer or Verifier is immutable,
// serves any number of tasks at once, and must outlive them. `entropy` is
// FreshEntropy() everywhere but in tests.

#ifndef ISOSIGN_CORE_SCHEMES_ALGORITHM_H_
#define ISOSIGN_CORE_SCHEMES_ALGORITHM_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "core/batch/task.h"
#include "core/batch/work.h"
#include "core/schemes/info.h"
#include "core/schemes/statement.h"

namespace isosign {

using batch::Task;

class ProofChecker;  // These two are in undeniable.h.
class Prover;

// The answer to a check that ran to its end. Not reaching one is an error.
class [[nodiscard]] Verdict {
 public:
  static Verdict Valid() { return {true, ""}; }
  static Verdict Invalid(std::string reason) {
    return {false, std::move(reason)};
  }

  bool valid() const { return valid_; }
  // Why it is invalid. Never holds a caller's bytes.
  const std::string& reason() const { return reason_; }

 private:
  Verdict(bool valid, std::string reason)
      : valid_(valid), reason_(std::move(reason)) {}

  bool valid_;
  std::string reason_;
};

struct KeyPair {
  Secret private_key;
  // Names its algorithm: DER SubjectPublicKeyInfo for a standard one, and the
  // format of envelope.h for ours.
  Bytes public_key;
};

// SHA-256 of an encoded public key.
Bytes Fingerprint(ByteView public_key);

// One form of an algorithm's encoded public keys: a fixed header, and then the
// bare key. A bare key is what the scheme's own specification calls the public
// key, and does not name its algorithm.
struct KeyLayout {
  size_t encoded_size() const { return header.size() + bare_size; }

  Bytes header;
  size_t bare_size = 0;
};

class Signer {
 public:
  virtual ~Signer() = default;
  virtual Task<Bytes> Sign(Statement statement, Secret entropy) const = 0;
  // Null unless the algorithm is undeniable.
  virtual const Prover* prover() const { return nullptr; }
};

class Verifier {
 public:
  virtual ~Verifier() = default;
  // Any bytes at all get a verdict in bounded time. An undeniable algorithm
  // gives FAILED_PRECONDITION, which points to Confirm and Disavow.
  virtual Task<Verdict> Verify(Statement statement, Bytes signature) const = 0;
  // Null unless the algorithm is undeniable.
  virtual const ProofChecker* proof_checker() const { return nullptr; }
};

enum class Operation { kGenerate, kSign, kVerify, kProve, kCheckProof };

class Algorithm {
 public:
  virtual ~Algorithm() = default;

  virtual const AlgorithmInfo& info() const = 0;
  // For batch::JobOptions. It leaves out the hashing of a long message.
  virtual batch::Work Cost(Operation operation) const = 0;
  // The same for LoadSigner and LoadVerifier.
  virtual batch::Work LoadCost() const { return Cost(Operation::kGenerate); }

  virtual Task<KeyPair> Generate(Secret entropy) const = 0;

  // These do the checks and the precomputation that a key needs once, so keep
  // the result. A malformed key is INVALID_ARGUMENT.
  virtual Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const = 0;
  virtual Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const = 0;

  // Whether the encoding names this algorithm; not whether the key is sound.
  virtual bool Recognizes(ByteView public_key) const = 0;

  // The forms of its public keys, the one that Generate gives first. No two
  // have the same size, bare or encoded.
  virtual std::span<const KeyLayout> KeyLayouts() const { return {}; }

  // The first bytes of the fingerprint of the key that `signature` claims.
  // None for a bare signature, or for bytes without this algorithm's header.
  virtual std::optional<ByteView> KeyHint(ByteView /*signature*/) const {
    return std::nullopt;
  }

  // Whether every signature carries such a hint. If not, a verifier that holds
  // several versions of a key must try each of them.
  virtual bool SignaturesNameKey() const { return false; }

  // Whether LoadSigner refuses every private key that does not belong to its
  // public key. If not, only Sign finds that out, and then fails.
  virtual bool LoadChecksKeyPair() const { return true; }
};

// Adds the header to a bare key, and gives an encoded one as it is. Only the
// length tells them apart, since a bare key may start with any bytes. Any other
// length or header is INVALID_ARGUMENT. LoadVerifier checks the key itself.
absl::StatusOr<Bytes> ToEncodedKey(const Algorithm& algorithm, ByteView key);

// The reverse: it takes the same inputs, and gives the key without its header.
absl::StatusOr<Bytes> ToBareKey(const Algorithm& algorithm, ByteView key);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_ALGORITHM_H_
