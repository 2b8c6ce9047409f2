// Defines the store keys, which seal the private keys and are themselves sealed
// under a master key. So a change of master key writes one row, however many
// keys there are.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_STORE_KEYS_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_STORE_KEYS_H_

#include <optional>
#include <string>

#include "server/keystore/sealing/master_key.h"
#include "server/keystore/sql/records.h"

namespace isosign::server {

// The store keys, unsealed. The newest seals, and any of them can open.
class StoreKeys {
 public:
  // Makes an empty set, for a new store.
  StoreKeys() = default;

  // Unseals the store keys. Fails with FAILED_PRECONDITION if their master key
  // is not in the file at `path`, and with DATA_LOSS if it is there but does
  // not open them.
  static absl::StatusOr<StoreKeys> Unlock(ByteView sealed,
                                          const std::string& path);

  // Returns these keys and a new one, sealed under `master`. What the new one
  // seals is safe from whoever knows the others.
  StoreKeys RotatedUnder(const MasterKey& master) const;

  const Bytes& sealed() const { return sealed_; }
  // Returns the master key's id in hexadecimal.
  std::string master_key_id() const;

  // Seals `private_key` into `version`, tied to all its other fields and to the
  // key's name and algorithm.
  void SealVersion(const StoredKey& key, const Secret& private_key,
                   StoredVersion& version) const;
  std::optional<Secret> OpenVersion(const StoredKey& key,
                                    const StoredVersion& version) const;

  // Returns whether the seal is as short as that of an erased private key.
  static bool LooksErased(const StoredVersion& version);

 private:
  Secret Nth(size_t index) const;
  size_t count() const;

  Secret keys_;  // One after another, the oldest first.
  Bytes sealed_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_STORE_KEYS_H_
