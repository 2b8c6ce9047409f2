// Signs with a private key that this process holds. To leave keys with the
// service, use client.h instead.

#ifndef ISOSIGN_SIGN_H_
#define ISOSIGN_SIGN_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "isosign/context.h"
#include "isosign/keys.h"
#include "isosign/message.h"

namespace isosign::api {

// A private key, with its public key. It is immutable and cheap to copy, and
// any number of threads may use it at once. Its memory is wiped when the last
// copy is destroyed.
class PrivateKey {
 public:
  // Makes a key from the system's randomness. Returns INVALID_ARGUMENT for an
  // unknown algorithm, and FAILED_PRECONDITION for a broken one that the
  // context does not allow.
  static absl::StatusOr<PrivateKey> Generate(const Context& context,
                                             std::string_view algorithm);

  // Loads the bytes that ExposeSecret gave, for a public key with one version.
  // Returns INVALID_ARGUMENT if they are malformed or belong to another key.
  // SQIsign finds some mismatches only when it signs, and Sign then fails.
  static absl::StatusOr<PrivateKey> Load(const PublicKey& public_key,
                                         std::span<const std::byte> secret);

  const PublicKey& public_key() const;

  // Returns the private key's bytes, unencrypted, for the caller to store
  // safely. They last as long as this key. Wipe any copy that you make.
  std::span<const std::byte> ExposeSecret() const;

 private:
  friend class Internals;
  struct State;

  explicit PrivateKey(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

// Returns a signature of `message`. A message that the algorithm cannot take is
// INVALID_ARGUMENT.
absl::StatusOr<std::string> Sign(const PrivateKey& key, const Message& message);

// Gives the result of Sign for each message, in their order. The signatures
// share vector lanes and inversions.
std::vector<absl::StatusOr<std::string>> SignMany(
    const PrivateKey& key, std::span<const Message> messages);

}  // namespace isosign::api

#endif  // ISOSIGN_SIGN_H_
