// Reads and creates the master key file, which has 64 hexadecimal digits on
// each line.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_MASTER_KEY_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_MASTER_KEY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"

namespace isosign::server {

inline constexpr size_t kMasterKeyIdSize = 8;

// A key that seals the store keys.
struct MasterKey {
  Secret key;
  // A hash that identifies the key without revealing it.
  Bytes id;
};

// Returns at least one key, in the file's order. It never waits for a pipe, so
// ReadTextFile must have read one before. Every error is FAILED_PRECONDITION.
absl::StatusOr<std::vector<MasterKey>> ReadMasterKeys(const std::string& path);

// Makes a file of one new key, with mode 0600. It appears whole or not at all,
// and never replaces another.
absl::Status CreateMasterKeyFile(const std::string& path);

// Returns the file's first key, after syncing the file, since a store is about
// to depend on it.
absl::StatusOr<MasterKey> TakeFirstMasterKey(const std::string& path);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_MASTER_KEY_H_
