#include "server/keystore/sealing/backup.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "common/limits.h"

namespace isosign::server {
namespace {

// A page ends with the key that takes it past this. The largest key has 3.1 MB.
constexpr size_t kPageSize = 512 << 10;

}  // namespace

absl::StatusOr<BackedUp> BackUpPage(SealedStore& store,
                                    const std::string& after) {
  return store.sql().Read([&](Tables& tables) -> absl::StatusOr<BackedUp> {
    ISOSIGN_ASSIGN_OR_RETURN(const std::vector<StoredKey> names,
                             tables.ListKeys(NameRange::WithPrefix(""), after,
                                             kMaxBackupPageKeys + 1));
    BackedUp result;
    std::vector<StoredKeyWithVersions> keys;
    size_t size = 0;
    for (const StoredKey& entry : names) {
      if (keys.size() == kMaxBackupPageKeys || size > kPageSize) {
        result.next = keys.back().name;
        break;
      }
      ISOSIGN_ASSIGN_OR_RETURN(keys.emplace_back(), tables.ReadKey(entry.name));
      for (const StoredVersion& version : keys.back().versions) {
        size += version.public_key.size() + version.sealed_private_key.size();
      }
    }

    ISOSIGN_ASSIGN_OR_RETURN(const SealedStore::StoreKeysPtr store_keys,
                             store.ReadStoreKeys(tables));
    result.page.sealed_store_keys = store_keys->sealed();
    result.master_key_id = store_keys->master_key_id();
    for (StoredKeyWithVersions& key : keys) {
      if (const auto damage = FindDamage(key, *store_keys)) {
        result.skipped.push_back({absl::CEscape(key.name),
                                  "it is damaged in the store: " + *damage});
      } else {
        result.page.keys.push_back(std::move(key));
      }
    }
    return result;
  });
}

}  // namespace isosign::server
