// The calls on the store as a whole.

#include <string>
#include <vector>

#include "server/keystore/backup.h"
#include "server/log.h"
#include "server/rpc/handlers.h"
#include "server/rpc/messages.h"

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
      SetLife(version, entry);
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

}  // namespace

Async<Done> Backup(Call& call, const v1::BackupRequest& request,
                   v1::BackupResponse& response) {
  co_await CheckPageToken(request.page_token());
  const auto read = [&](Vault& vault) {
    return BackUpPage(vault, request.page_token());
  };
  const BackedUp result = co_await call.keyring().WithVault(call, read);
  WritePage(result.page, *response.mutable_page());
  response.set_next_page_token(result.next);
  response.set_master_key_id(result.master_key_id);
  AddSkipped(result.skipped, response);
  if (result.next.empty()) call.resources().metrics.RecordBackup();
  co_return Done();
}

Async<Done> Restore(Call& call, const v1::RestoreRequest& request,
                    v1::RestoreResponse& response) {
  co_await call.AuditStart();
  const auto restore = [&](Vault& vault) {
    return RestorePage(vault, ReadPage(request.page()));
  };
  const Restored result = co_await call.keyring().WithVault(call, restore);
  // A key that was missing is in no cache, so a move to a new store is quick.
  if (result.updated > 0) co_await call.keyring().Settle();
  response.set_keys_added(result.added);
  response.set_keys_updated(result.updated);
  response.set_keys_unchanged(result.unchanged);
  AddSkipped(result.skipped, response);
  call.resources().metrics.RecordChange(Change::kRestored,
                                        result.added + result.updated);
  co_return Done();
}

Async<Done> ChangeMasterKey(Call& call, const v1::ChangeMasterKeyRequest&,
                            v1::ChangeMasterKeyResponse& response) {
  co_await call.AuditStart();
  const auto change = [](Vault& vault) { return vault.ChangeMasterKey(); };
  const MasterKeyChange result = co_await call.keyring().Amend(call, change);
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
