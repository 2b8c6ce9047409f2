// The file of master keys: 64 hexadecimal digits on each line.

#ifndef ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_
#define ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"

namespace isosign::server {

inline constexpr size_t kMasterKeyIdSize = 8;

struct MasterKey {
  Secret key;
  // Names the key, and tells nothing of it.
  Bytes id;
};

// At least one, in the file's order. Every error is FAILED_PRECONDITION.
absl::StatusOr<std::vector<MasterKey>> ReadMasterKeys(const std::string& path);

// The key that a store is about to depend on. If there is no file and
// `may_create`, it makes one with mode 0600. The file is synced to disk.
absl::StatusOr<MasterKey> TakeFirstMasterKey(const std::string& path,
                                             bool may_create);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_MASTER_KEY_H_
