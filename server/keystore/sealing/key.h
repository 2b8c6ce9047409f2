// A key as the server works with it: read from the store, and found whole.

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

// A whole key of any algorithm then fits in one page of a backup.
inline constexpr uint32_t kMaxVersions = 512;

// What is wrong with `key`, unless versions 1 to the current one are all there
// and the seal of each holds.
std::optional<std::string> FindDamage(const StoredKeyWithVersions& key,
                                      const StoreKeys& store_keys);

// Such as "disabled", for a message.
std::string StateInWords(const StoredVersion& version);

struct KeyVersion : StoredVersion {
  bool enabled() const { return state == VersionState::kEnabled; }

  Bytes fingerprint;
};

class Key;
using KeyPtr = std::shared_ptr<const Key>;

class Key {
 public:
  // DATA_LOSS if it is damaged.
  static absl::StatusOr<KeyPtr> Check(
      StoredKeyWithVersions stored,
      std::shared_ptr<const StoreKeys> store_keys);

  const StoredKey& record() const { return record_; }
  // UNIMPLEMENTED if this server cannot run the key's algorithm. Such a key can
  // still be described, disabled and destroyed.
  absl::Status CheckRunnable() const;
  // Only for a key that has passed CheckRunnable.
  const Algorithm& algorithm() const { return *algorithm_.value(); }
  // Oldest first.
  const std::vector<KeyVersion>& versions() const { return versions_; }

  // 0 is the current version. NOT_FOUND if there is none.
  absl::StatusOr<const KeyVersion*> FindVersion(uint32_t number) const;
  // The version whose fingerprint starts with `prefix`, or null.
  const KeyVersion* MatchFingerprint(ByteView prefix) const;

  // FAILED_PRECONDITION, which gives the state of `version` and then `advice`.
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
