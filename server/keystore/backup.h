// Backups: the store's rows as they are, a page at a time, and their merging
// into this store or another.

#ifndef ISOSIGN_SERVER_KEYSTORE_BACKUP_H_
#define ISOSIGN_SERVER_KEYSTORE_BACKUP_H_

#include <cstdint>
#include <string>
#include <vector>

#include "server/keystore/vault.h"

namespace isosign::server {

struct BackupPage {
  Bytes sealed_store_keys;
  std::vector<StoredKeyWithVersions> keys;
};

struct SkippedKey {
  std::string name;
  std::string reason;
};

struct BackedUp {
  BackupPage page;
  std::string master_key_id;
  std::vector<SkippedKey> skipped;
  // The last name that was looked at; empty if no key follows.
  std::string next;
};

struct Restored {
  uint32_t added = 0;
  uint32_t updated = 0;
  uint32_t unchanged = 0;
  std::vector<SkippedKey> skipped;
};

// These block. store_service.proto has their rules and errors.
absl::StatusOr<BackedUp> BackUpPage(Vault& vault, const std::string& after);
absl::StatusOr<Restored> RestorePage(Vault& vault, const BackupPage& page);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_BACKUP_H_
