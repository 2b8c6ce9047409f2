#include "server/keystore/backup.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/limits.h"

namespace isosign::server {
namespace {

// A page ends with the key that takes it past this. The largest key has 3.1 MB.
constexpr size_t kPageSize = 512 << 10;

absl::Status CheckPage(const BackupPage& page) {
  if (page.keys.size() > kMaxBackupPageKeys) {
    return absl::InvalidArgumentError(
        absl::StrCat("the page has ", page.keys.size(), " keys; the limit is ",
                     kMaxBackupPageKeys));
  }
  for (const StoredKeyWithVersions& key : page.keys) {
    ISOSIGN_RETURN_IF_ERROR(CheckKeyName(key.name));
  }
  return absl::OkStatus();
}

// Merges one sound key of a backup into the store.
class Merger {
 public:
  Merger(Tables& tables, const StoreKeys& ours, const StoreKeys& theirs,
         absl::Time destroy_time)
      : tables_(tables),
        ours_(ours),
        theirs_(theirs),
        destroy_time_(destroy_time) {}

  absl::Status Merge(const StoredKeyWithVersions& saved, Restored& report) {
    const absl::StatusOr<StoredKeyWithVersions> found =
        tables_.ReadKey(saved.name);
    if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
    const StoredKeyWithVersions held = found.value_or(StoredKeyWithVersions());
    const auto skip = [&](const std::string& reason) {
      report.skipped.push_back({saved.name, reason});
      return absl::OkStatus();
    };

    // A row is sound if it opens under either idea of the key's algorithm, as
    // the damage may be in the key's own row.
    std::set<uint32_t> sound;
    uint32_t last = saved.current_version;
    for (const StoredVersion& version : held.versions) {
      last = std::max(last, version.number);
      const bool alike = ours_.OpenVersion(saved, version).has_value();
      if (!alike && !ours_.OpenVersion(held, version)) continue;
      if (!alike || (version.number <= saved.current_version &&
                     version.public_key !=
                         saved.versions[version.number - 1].public_key)) {
        return skip(absl::StrCat("the store has a different key as version ",
                                 version.number, " of this name"));
      }
      sound.insert(version.number);
    }
    // To forget a lost version would hand its number to another key pair.
    last = std::max(last, held.current_version);
    for (uint32_t number = last; number > saved.current_version; --number) {
      if (!sound.contains(number)) {
        return skip(absl::StrCat("version ", number,
                                 " is damaged in the store, and is not in the "
                                 "backup"));
      }
    }
    if (sound.size() == last && !FindDamage(held, ours_)) {
      ++report.unchanged;
      return absl::OkStatus();
    }

    ISOSIGN_RETURN_IF_ERROR(
        tables_.PutKey({saved.name, saved.algorithm, last, saved.created}));
    for (const StoredVersion& version : saved.versions) {
      if (sound.contains(version.number)) continue;
      ISOSIGN_RETURN_IF_ERROR(Put(saved, version));
    }
    ++(found.ok() ? report.updated : report.added);
    return absl::OkStatus();
  }

 private:
  absl::Status Put(const StoredKey& key, StoredVersion version) {
    const Secret private_key = theirs_.OpenVersion(key, version).value();
    // Its time may have passed, though the destruction was called off.
    if (version.state == VersionState::kDestroyScheduled) {
      version.destroy_time = destroy_time_;
    }
    ours_.SealVersion(key, private_key, version);
    return tables_.PutVersion(key.name, version);
  }

  Tables& tables_;
  const StoreKeys& ours_;
  const StoreKeys& theirs_;
  const absl::Time destroy_time_;
};

}  // namespace

absl::StatusOr<BackedUp> BackUpPage(Vault& vault, const std::string& after) {
  return vault.store().Read([&](Tables& tables) -> absl::StatusOr<BackedUp> {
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

    ISOSIGN_ASSIGN_OR_RETURN(const Vault::StoreKeysPtr store_keys,
                             vault.ReadStoreKeys(tables));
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

absl::StatusOr<Restored> RestorePage(Vault& vault, const BackupPage& page) {
  ISOSIGN_RETURN_IF_ERROR(CheckPage(page));
  const absl::StatusOr<StoreKeys> theirs = StoreKeys::Unlock(
      page.sealed_store_keys, vault.options().master_key_file);
  if (!theirs.ok()) {
    const absl::Status& cause = theirs.status();
    return absl::Status(
        absl::IsDataLoss(cause) ? absl::StatusCode::kInvalidArgument
                                : cause.code(),
        absl::StrCat("cannot open the backup: ", cause.message()));
  }
  return vault.Write(
      [&](Tables& tables,
          const Vault::StoreKeysPtr& ours) -> absl::StatusOr<Restored> {
        Merger merger(tables, *ours, *theirs, vault.NextDestroyTime());
        Restored report;
        for (const StoredKeyWithVersions& key : page.keys) {
          if (const auto damage = FindDamage(key, *theirs)) {
            report.skipped.push_back(
                {key.name, "it is damaged in the backup: " + *damage});
          } else {
            ISOSIGN_RETURN_IF_ERROR(merger.Merge(key, report));
          }
        }
        if (report.updated > 0) {
          ISOSIGN_RETURN_IF_ERROR(tables.AdvanceRevision());
        }
        return report;
      });
}

}  // namespace isosign::server
