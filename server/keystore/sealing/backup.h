// Backups: the store's rows as they are, a page at a time.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_BACKUP_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_BACKUP_H_

#include <string>
#include <vector>

#include "server/keystore/sealing/sealed_store.h"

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

// This blocks. store_service.proto has its rules and errors.
absl::StatusOr<BackedUp> BackUpPage(SealedStore& store,
                                    const std::string& after);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_BACKUP_H_
