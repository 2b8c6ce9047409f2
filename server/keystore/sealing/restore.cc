#include "server/keystore/sealing/restore.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/limits.h"
#include "server/keystore/sealing/merge.h"

namespace isosign::server {
namespace {

// This limit lets the warnings of a whole page fit in a reply.
constexpr size_t kMaxWarningsOfKey = 8;

// Checks the page, and returns the keys that open it.
absl::StatusOr<StoreKeys> OpenPage(const SealedStore& store,
                                   const BackupPage& page) {
  if (page.keys.size() > kMaxBackupPageKeys) {
    return absl::InvalidArgumentError(
        absl::StrCat("the page has ", page.keys.size(), " keys; the limit is ",
                     kMaxBackupPageKeys));
  }
  for (const StoredKeyWithVersions& key : page.keys) {
    ISOSIGN_RETURN_IF_ERROR(CheckKeyName(key.name));
  }
  absl::StatusOr<StoreKeys> keys = StoreKeys::Unlock(
      page.sealed_store_keys, store.options().master_key_file);
  if (keys.ok()) return keys;
  const absl::Status& cause = keys.status();
  return absl::Status(
      absl::IsDataLoss(cause) ? absl::StatusCode::kInvalidArgument
                              : cause.code(),
      absl::StrCat("cannot open the backup: ", cause.message()));
}

// Calls `use(saved, merge, is_new)` for each key of the page, in order.
template <class Use>
absl::Status ForEachMerge(SealedStore& store, Tables& tables,
                          const BackupPage& page, const StoreKeys& saved_keys,
                          const StoreKeys& held_keys, Use use) {
  ISOSIGN_ASSIGN_OR_RETURN(const StoreHeader header, tables.ReadHeader());
  for (const StoredKeyWithVersions& saved : page.keys) {
    const absl::StatusOr<StoredKeyWithVersions> found =
        tables.ReadKey(saved.name);
    if (!absl::IsNotFound(found.status()))
      ISOSIGN_RETURN_IF_ERROR(found.status());
    const auto damage = FindDamage(saved, saved_keys);
    Merge merge =
        damage ? Merge{.refusal = "it is damaged in the backup: " + *damage}
               : PlanMerge({.saved = saved,
                            .saved_keys = saved_keys,
                            .held = found.value_or(StoredKeyWithVersions()),
                            .held_keys = held_keys,
                            .store_has_changed = header.revision != 0,
                            .destroy_time = store.NextDestroyTime()});
    ISOSIGN_RETURN_IF_ERROR(use(saved, merge, !found.ok()));
  }
  return absl::OkStatus();
}

absl::Status Apply(Tables& tables, const StoreKeys& keys, const StoredKey& key,
                   std::vector<Merge::Row>& rows) {
  ISOSIGN_RETURN_IF_ERROR(tables.PutKey(key));
  for (Merge::Row& row : rows) {
    keys.SealVersion(key, row.private_key, row.version);
    ISOSIGN_RETURN_IF_ERROR(tables.PutVersion(key.name, row.version));
  }
  return absl::OkStatus();
}

std::string JoinWarnings(const std::string& name,
                         std::vector<std::string> warnings) {
  if (const size_t count = warnings.size(); count > kMaxWarningsOfKey) {
    warnings.resize(kMaxWarningsOfKey);
    warnings.push_back(
        absl::StrCat("and likewise ", count - kMaxWarningsOfKey, " more"));
  }
  return absl::StrCat("key ", name, ": ", absl::StrJoin(warnings, "; "));
}

}  // namespace

absl::StatusOr<RestorePlan> PlanRestore(SealedStore& store,
                                        const BackupPage& page) {
  ISOSIGN_ASSIGN_OR_RETURN(const StoreKeys saved_keys, OpenPage(store, page));
  RestorePlan plan;
  const auto add = [&](const StoredKey& saved, Merge& merge, bool /*is_new*/) {
    if (merge.key) plan.changes.push_back(saved.name);
    for (Merge::Row& row : merge.rows) {
      if (!row.is_restored) continue;
      plan.incoming.push_back(
          {saved.name,
           saved.algorithm,
           row.version.number,
           {std::move(row.private_key), row.version.public_key}});
    }
    return absl::OkStatus();
  };
  ISOSIGN_RETURN_IF_ERROR(store.sql().Read([&](Tables& tables) {
    ISOSIGN_ASSIGN_OR_RETURN(const SealedStore::StoreKeysPtr keys,
                             store.ReadStoreKeys(tables));
    return ForEachMerge(store, tables, page, saved_keys, *keys, add);
  }));
  return plan;
}

absl::StatusOr<Restored> RestorePage(
    SealedStore& store, const BackupPage& page,
    const std::map<std::string, std::string>& rejected) {
  ISOSIGN_ASSIGN_OR_RETURN(const StoreKeys saved_keys, OpenPage(store, page));
  return store.Write([&](Tables& tables, const SealedStore::StoreKeysPtr& keys)
                         -> absl::StatusOr<Restored> {
    Restored report;
    const auto apply = [&](const StoredKey& saved, Merge& merge, bool is_new) {
      if (rejected.contains(saved.name))
        merge.refusal = rejected.at(saved.name);
      if (!merge.refusal.empty()) {
        report.skipped.push_back({saved.name, merge.refusal});
        return absl::OkStatus();
      }
      if (!merge.warnings.empty()) {
        report.warnings.push_back(JoinWarnings(saved.name, merge.warnings));
      }
      if (!merge.key) {
        ++report.unchanged;
        return absl::OkStatus();
      }
      (is_new ? report.added : report.updated).push_back(saved.name);
      return Apply(tables, *keys, *merge.key, merge.rows);
    };
    ISOSIGN_RETURN_IF_ERROR(
        ForEachMerge(store, tables, page, saved_keys, *keys, apply));
    if (!report.updated.empty())
      ISOSIGN_RETURN_IF_ERROR(tables.AdvanceRevision());
    return report;
  });
}

}  // namespace isosign::server
