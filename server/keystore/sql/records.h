// Keys as they rest in a store or a backup, with their private halves sealed.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_RECORDS_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_RECORDS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/key_name.h"
#include "core/base/bytes.h"

namespace isosign::server {

// The numbers are stored, and are those of the API.
enum class VersionState : int64_t {
  kEnabled = 1,
  kDisabled = 2,
  kDestroyScheduled = 3,
  kDestroyed = 4,
};

struct StoredKey {
  bool operator==(const StoredKey&) const = default;

  std::string name;
  std::string algorithm;
  uint32_t current_version = 0;
  absl::Time created;
};

// Times are whole microseconds.
struct StoredVersion {
  bool operator==(const StoredVersion&) const = default;

  uint32_t number = 0;
  Bytes public_key;
  Bytes sealed_private_key;
  absl::Time created;
  VersionState state = VersionState::kEnabled;
  // The epoch, unless it is scheduled for destruction or destroyed.
  absl::Time destroy_time;
};

struct StoredKeyWithVersions : StoredKey {
  std::vector<StoredVersion> versions;  // Oldest first.
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_RECORDS_H_
