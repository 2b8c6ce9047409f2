// The calls on the store as a whole.

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/base/log.h"
#include "server/call/key_trial.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"
#include "server/keystore/sealing/backup.h"
#include "server/keystore/sealing/restore.h"

namespace isosign::server {
namespace {

void WritePage(const BackupPage& page, v1::BackupPage& out) {
  out.set_sealed_store_keys(ToString(page.sealed_store_keys));
  for (const StoredKeyWithVersions& key : page.keys) {
    v1::SealedKey& sealed = *out.add_keys();
    sealed.set_name(key.name);
    sealed.set_algorithm(key.algorithm);
    for (const StoredVersion& version : key.versions) {
      v1::SealedVersion& entry = *sealed.add_versions();
      entry.set_public_key(ToString(version.public_key));
      entry.set_sealed_private_key(ToString(version.sealed_private_key));
      SetLifecycle(version, entry);
    }
  }
}

// The seals will tell whether any of it is true.
BackupPage ReadPage(const v1::BackupPage& in) {
  BackupPage page{.sealed_store_keys = ToBytes(in.sealed_store_keys())};
  for (const v1::SealedKey& sealed : in.keys()) {
    StoredKeyWithVersions& key = page.keys.emplace_back();
    key.name = sealed.name();
    key.algorithm = sealed.algorithm();
    for (const v1::SealedVersion& entry : sealed.versions()) {
      key.versions.push_back(
          {.number = ++key.current_version,
           .public_key = ToBytes(entry.public_key()),
           .sealed_private_key = ToBytes(entry.sealed_private_key()),
           .created = TimeOf(entry.create_time()),
           .state = static_cast<VersionState>(entry.state()),
           .destroy_time = TimeOf(entry.destroy_time())});
      key.created = key.versions.front().created;
    }
  }
  return page;
}

template <class Reply>
void AddSkipped(const std::vector<SkippedKey>& skipped, Reply& reply) {
  for (const SkippedKey& key : skipped) {
    v1::SkippedKey& entry = *reply.add_skipped();
    entry.set_name(key.name);
    entry.set_reason(key.reason);
  }
}

// Writes the audit log's line for each key that a restore changed or left out.
Async<Done> AuditRestored(Call& call, const Restored& result) {
  std::vector<std::string> skipped;
  skipped.reserve(result.skipped.size());
  for (const SkippedKey& key : result.skipped) skipped.push_back(key.name);
  co_await call.AuditKeys(result.added, absl::StatusCode::kOk);
  co_await call.AuditKeys(result.updated, absl::StatusCode::kOk);
  co_return co_await call.AuditKeys(skipped,
                                    absl::StatusCode::kFailedPrecondition);
}

}  // namespace

Async<Done> Backup(Call& call, const v1::BackupRequest& request,
                   v1::BackupResponse& response) {
  co_await CheckPageToken(request.page_token());
  absl::Status master_key;
  absl::Status store;
  const auto read = [&](SealedStore& store) {
    absl::StatusOr<BackedUp> page = BackUpPage(store, request.page_token());
    if (page.ok()) master_key = store.CheckMasterKeyFile();
    // Counting every version is too slow to do for each page.
    if (page.ok() && page->next.empty()) store = store.CheckNothingLost();
    return page;
  };
  const BackedUp result = co_await call.keyring().Read(call, read);
  WritePage(result.page, *response.mutable_page());
  response.set_next_page_token(result.next);
  response.set_master_key_id(result.master_key_id);
  AddSkipped(result.skipped, response);
  if (!master_key.ok()) {
    response.add_warnings(absl::StrCat(
        "this backup opens only with master key ", result.master_key_id,
        ", which the server can no longer read: ", master_key.message()));
  }
  if (absl::IsDataLoss(store))
    response.add_warnings(std::string(store.message()));
  if (result.next.empty() && master_key.ok())
    call.resources().metrics.RecordBackup();
  co_return Done();
}

Async<Done> Restore(Call& call, const v1::RestoreRequest& request,
                    v1::RestoreResponse& response) {
  co_await call.AuditStart();
  const BackupPage page = ReadPage(request.page());
  const auto make_plan = [&](SealedStore& store) {
    return PlanRestore(store, page);
  };
  const RestorePlan plan = co_await call.keyring().Read(call, make_plan);
  const std::map<std::string, std::string> broken =
      co_await FindBrokenKeys(call, plan.incoming);
  co_await call.AuditKeys(plan.changes, kStarted);
  const auto restore = [&](SealedStore& store) {
    return RestorePage(store, page, broken);
  };
  const Restored result = co_await call.keyring().Write(call, restore);
  // A key that was missing is in no cache, so a move to a new store is quick.
  if (!result.updated.empty()) co_await call.keyring().Settle();

  response.set_keys_added(result.added.size());
  response.set_keys_updated(result.updated.size());
  response.set_keys_unchanged(result.unchanged);
  AddSkipped(result.skipped, response);
  for (const std::string& warning : result.warnings) {
    response.add_warnings(warning);
    Log(LogLevel::kWarning, "restore_warning",
        {{"caller", call.caller()}, {"message", warning}});
  }
  call.resources().metrics.RecordChange(
      Change::kRestored, result.added.size() + result.updated.size());
  co_return co_await AuditRestored(call, result);
}

Async<Done> ChangeMasterKey(Call& call,
                            const v1::ChangeMasterKeyRequest& request,
                            v1::ChangeMasterKeyResponse& response) {
  co_await call.AuditStart();
  const auto change = [&](SealedStore& store) {
    return store.ChangeMasterKey(request.old_key_lost());
  };
  const MasterKeyChange result = co_await call.keyring().Amend(call, change);
  response.set_old_key_lost(request.old_key_lost());
  response.set_master_key_id(result.master_key_id);
  response.set_changed(result.changed);
  if (result.changed) {
    call.resources().metrics.RecordChange(Change::kMasterKeyChanged);
    Log(LogLevel::kInfo, "master_key_changed",
        {{"caller", call.caller()}, {"id", result.master_key_id}});
  }
  co_return Done();
}

}  // namespace isosign::server
