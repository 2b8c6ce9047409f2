// Where keys rest. A store sees private keys only sealed.

#ifndef ISOSIGN_SERVER_KEYSTORE_STORE_H_
#define ISOSIGN_SERVER_KEYSTORE_STORE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/base/bytes.h"

namespace isosign::server {

struct StoredKey {
  std::string name;
  std::string algorithm;
  uint32_t current_version = 0;
  absl::Time created;
};

struct StoredVersion {
  uint32_t number = 0;
  Bytes public_key;
  Bytes sealed_private_key;
  absl::Time created;
};

struct StoredKeyWithVersions : StoredKey {
  std::vector<StoredVersion> versions;  // Oldest first.
};

// Each call is one transaction, and a write is durable when it returns. Calls
// block, and come from one thread at a time. Beside the errors named, each may
// be UNAVAILABLE, or DATA_LOSS for a damaged store.
class Store {
 public:
  virtual ~Store() = default;

  // What Upgrade was first given; none for a new store. It writes nothing, so a
  // wrong master key is found while the store is still untouched.
  virtual absl::StatusOr<std::optional<Bytes>> ReadMasterKeyCheck() = 0;
  // Runs the migrations that are due. Only a new store takes
  // `master_key_check`.
  virtual absl::Status Upgrade(ByteView master_key_check) = 0;

  // ALREADY_EXISTS if the name is taken.
  virtual absl::Status Create(const std::string& name,
                              const std::string& algorithm,
                              const StoredVersion& first) = 0;
  // Makes `next` current. ABORTED unless it follows the current version.
  virtual absl::Status AddVersion(const std::string& name,
                                  const StoredVersion& next) = 0;
  // NOT_FOUND if there is none.
  virtual absl::StatusOr<StoredKeyWithVersions> Get(
      const std::string& name) = 0;
  // The first `limit` keys whose names follow `after`, in byte order.
  virtual absl::StatusOr<std::vector<StoredKey>> List(const std::string& after,
                                                      size_t limit) = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_STORE_H_
