// Merges a page of a backup into this store or another. store_service.proto has
// the rules and the errors. Both functions block.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_RESTORE_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_RESTORE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/keystore/sealing/backup.h"

namespace isosign::server {

// A private key that a restore would put in the store.
struct IncomingKey {
  std::string name;
  std::string algorithm;
  uint32_t version = 0;
  KeyPair pair;
};

struct RestorePlan {
  // The names of the keys that would be added or updated.
  std::vector<std::string> changes;
  std::vector<IncomingKey> incoming;
};

// Writes nothing.
absl::StatusOr<RestorePlan> PlanRestore(SealedStore& store,
                                        const BackupPage& page);

struct Restored {
  std::vector<std::string> added;
  std::vector<std::string> updated;
  uint32_t unchanged = 0;
  std::vector<SkippedKey> skipped;
  // One for each key that has any, which starts with its name.
  std::vector<std::string> warnings;
};

// `rejected` maps the name of each key to leave out to the reason.
absl::StatusOr<Restored> RestorePage(
    SealedStore& store, const BackupPage& page,
    const std::map<std::string, std::string>& rejected);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_RESTORE_H_
