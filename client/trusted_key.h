// Verifies signatures offline, with public keys that the caller already holds.

#ifndef ISOSIGN_CLIENT_TRUSTED_KEY_H_
#define ISOSIGN_CLIENT_TRUSTED_KEY_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/engine/engine.h"
#include "core/formats/pem.h"
#include "core/schemes/algorithm.h"
#include "core/verify/loaded_key.h"

namespace isosign {

// One or more versions of a key. Immutable, and so safe to share among threads.
class TrustedKey {
 public:
  using Version = LoadedVersion;

  // Loads the versions of a key. Fails with INVALID_ARGUMENT unless they are
  // valid and of one algorithm, and with FAILED_PRECONDITION if that is broken
  // and not allowed. `engine` does all of the result's arithmetic, and must
  // outlive it.
  static absl::StatusOr<TrustedKey> Load(batch::Engine& engine,
                                         std::vector<PublicKey> keys,
                                         bool allow_broken = false);
  // Does the same for keys that must be of the algorithm with this name, and
  // which may then be bare. versions() returns them encoded. With an empty
  // name, it is the same as Load.
  static absl::StatusOr<TrustedKey> LoadAs(batch::Engine& engine,
                                           const std::string& algorithm_name,
                                           std::vector<PublicKey> keys,
                                           bool allow_broken = false);

  const Algorithm& algorithm() const { return *key_.algorithm; }
  std::span<const Version> versions() const { return key_.versions; }
  batch::Engine& engine() const { return *engine_; }
  // This is for isosign's own use, and may change in any release.
  const LoadedKey& loaded() const { return key_; }

  // Checks whether the signature is valid under any one version. It needs no
  // server.
  absl::StatusOr<KeyVerdict> Verify(const Statement& statement,
                                    ByteView signature) const;

 private:
  explicit TrustedKey(batch::Engine& engine) : engine_(&engine) {}

  batch::Engine* engine_;
  LoadedKey key_;
};

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_TRUSTED_KEY_H_
