// The key under which all others are sealed, by AES-256-GCM.
//
//   sealed:  format (1) || nonce (12) || ciphertext || tag (16)

#ifndef ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_
#define ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "server/keystore/store.h"

namespace isosign::server {

class MasterKey {
 public:
  // Reads the key of `store` from `path`, then upgrades the store. For a new
  // store it makes the file, with mode 0600, if there is none. A wrong or
  // missing key changes nothing.
  static absl::StatusOr<MasterKey> Unlock(Store& store,
                                          const std::string& path);

  // The label is authenticated and not stored: Open needs the same one.
  using Label = std::initializer_list<ByteView>;
  Bytes Seal(const Secret& plain, Label label) const;
  std::optional<Secret> Open(ByteView sealed, Label label) const;

 private:
  explicit MasterKey(Secret key) : key_(std::move(key)) {}

  Secret key_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_
