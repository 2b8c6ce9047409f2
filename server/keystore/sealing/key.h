// Defines Key, which is a key's record after its seals have been checked.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_KEY_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_KEY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/schemes/algorithm.h"
#include "server/keystore/sealing/store_keys.h"
#include "server/keystore/sql/records.h"

namespace isosign::server {

// The most versions that a key may have. With this limit, any key fits in one
// page of a backup.
inline constexpr uint32_t kMaxVersions = 512;

// Returns what is wrong with `key`, or nothing if versions 1 to the current one
// are all there and every seal is valid.
std::optional<std::string> FindDamage(const StoredKeyWithVersions& key,
                                      const StoreKeys& store_keys);

// Returns the state for use in a message, such as "disabled".
std::string StateInWords(const StoredVersion& version);

// A version, with the fingerprint of its public key.
struct KeyVersion : StoredVersion {
  bool enabled() const { return state == VersionState::kEnabled; }

  Bytes fingerprint;
};

class Key;
using KeyPtr = std::shared_ptr<const Key>;

// An immutable snapshot of a key and all of its versions. The private keys in
// it stay sealed.
class Key {
 public:
  // Makes a Key from its rows. Fails with DATA_LOSS if they are damaged.
  static absl::StatusOr<KeyPtr> Check(
      StoredKeyWithVersions stored,
      std::shared_ptr<const StoreKeys> store_keys);

  const StoredKey& record() const { return record_; }
  // Returns UNIMPLEMENTED if this server cannot run the key's algorithm. Such a
  // key can still be described, disabled and destroyed.
  absl::Status CheckRunnable() const;
  // Returns the algorithm. The key must have passed CheckRunnable.
  const Algorithm& algorithm() const { return *algorithm_.value(); }
  // Returns the versions, oldest first.
  const std::vector<KeyVersion>& versions() const { return versions_; }

  // Returns a version by its number, where 0 means the current one. Fails with
  // NOT_FOUND.
  absl::StatusOr<const KeyVersion*> FindVersion(uint32_t number) const;
  // Returns the version whose fingerprint starts with `prefix`, or null.
  const KeyVersion* MatchFingerprint(ByteView prefix) const;

  // Returns a FAILED_PRECONDITION that gives the state of `version`, and then
  // `advice`.
  absl::Status WrongState(const KeyVersion& version,
                          const char* advice = "") const;
  absl::Status CheckEnabled(const KeyVersion& version) const {
    return version.enabled() ? absl::OkStatus() : WrongState(version);
  }

  // Returns whether this object was made from exactly these rows.
  bool Matches(const StoredKeyWithVersions& stored) const;

 private:
  // Only the key store may see a private key. Handlers also hold Key objects.
  friend class CachedStore;
  friend class SealedStore;
  KeyPair Unseal(const KeyVersion& version) const;

  StoredKey record_;
  absl::StatusOr<const Algorithm*> algorithm_;
  std::vector<KeyVersion> versions_;
  std::shared_ptr<const StoreKeys> store_keys_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_KEY_H_
