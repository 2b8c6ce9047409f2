// A key as the server works with it: read from the store, and found whole.

#ifndef ISOSIGN_SERVER_KEYSTORE_KEY_H_
#define ISOSIGN_SERVER_KEYSTORE_KEY_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/schemes/algorithm.h"
#include "server/keystore/master_key.h"
#include "server/keystore/store.h"

namespace isosign::server {

inline constexpr size_t kMaxKeyNameSize = 128;
// Every public key of a key then fits in one reply.
inline constexpr uint32_t kMaxVersions = 1024;

// INVALID_ARGUMENT, with the rule. A name that passes is safe to repeat.
absl::Status CheckKeyName(const std::string& name);

struct KeyVersion : StoredVersion {
  Bytes fingerprint;
};

class Key {
 public:
  // DATA_LOSS unless versions 1 to the current one are all there, and each was
  // sealed for this name, number, algorithm and public key.
  static absl::StatusOr<std::shared_ptr<const Key>> Check(
      StoredKeyWithVersions stored, const MasterKey& master);

  // Version `number` of `key`, ready for the store.
  static StoredVersion Seal(const StoredKey& key, uint32_t number,
                            const KeyPair& pair, const MasterKey& master);
  absl::StatusOr<KeyPair> Unseal(const KeyVersion& version,
                                 const MasterKey& master) const;

  const StoredKey& record() const { return record_; }
  const Algorithm& algorithm() const { return *algorithm_; }
  // Oldest first.
  const std::vector<KeyVersion>& versions() const { return versions_; }

  // 0 is the current version. NOT_FOUND if there is none.
  absl::StatusOr<const KeyVersion*> FindVersion(uint32_t number) const;
  // The version whose fingerprint starts with `prefix`, or null.
  const KeyVersion* MatchFingerprint(ByteView prefix) const;

 private:
  absl::Status Damaged(const std::string& why) const;

  StoredKey record_;
  const Algorithm* algorithm_ = nullptr;
  std::vector<KeyVersion> versions_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_KEY_H_
