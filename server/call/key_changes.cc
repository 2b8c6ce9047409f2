#include "server/call/key_changes.h"

#include "core/base/random.h"
#include "server/base/log.h"
#include "server/call/resources.h"

namespace isosign::server {
namespace {

Async<KeyPair> Generate(const Permit& permit, const Algorithm& algorithm) {
  ISOSIGN_CO_RETURN_IF_ERROR(permit.UseAlgorithm(algorithm));
  co_return co_await permit.scope().Run(algorithm.Generate(FreshEntropy()),
                                        algorithm.Cost(Operation::kGenerate));
}

void ReportNewVersion(const Permit& permit, Change change, const Key& key) {
  const KeyVersion& version = key.versions().back();
  permit.audit_entry().version = version.number;
  permit.resources().metrics.RecordChange(change);
  Log(LogLevel::kInfo,
      change == Change::kCreated ? "key_created" : "key_rotated",
      {{"caller", permit.caller()},
       {"key", key.record().name},
       {"algorithm", key.record().algorithm},
       {"version", int64_t{version.number}},
       {"fingerprint", Hex(version.fingerprint)}});
}

Async<KeyPtr> ChangeState(const Permit& permit, uint32_t version,
                          Change change) {
  if (version == 0) {
    co_return absl::InvalidArgumentError(
        "name the version to change; they count from 1");
  }
  permit.audit_entry().version = version;
  co_await permit.AuditStart();
  const auto apply = [&](SealedStore& store) {
    return store.ChangeState(permit.key_name(), version, change);
  };
  const Changed result =
      co_await permit.store().Update(permit.scope(), permit.key_name(), apply);
  if (result.changed) {
    ReportChange(permit.resources(), permit.caller(), change, *result.key,
                 version);
  }
  co_return result.key;
}

}  // namespace

Async<KeyPtr> Authorized<Permission::kCreate>::Create(
    const std::string& algorithm_name) const {
  ISOSIGN_CO_ASSIGN_OR_RETURN(
      const Algorithm* algorithm,
      permit_.resources().algorithm_rules.ForNewKey(algorithm_name));
  const KeyPair pair = co_await Generate(permit_, *algorithm);
  co_await permit_.AuditStart();
  const auto create = [&](SealedStore& store) {
    return store.Create(permit_.key_name(), *algorithm, pair);
  };
  // No cache records that a key is missing, so there is nothing to invalidate.
  KeyPtr key = co_await permit_.store().Write(permit_.scope(), create);
  ReportNewVersion(permit_, Change::kCreated, *key);
  co_return key;
}

Async<KeyPtr> Authorized<Permission::kRotate>::Rotate(
    uint32_t expected_version) const {
  const KeyPtr old = co_await permit_.LoadRunnableKey();
  const KeyPair pair = co_await Generate(permit_, old->algorithm());
  co_await permit_.AuditStart();
  const auto rotate = [&](SealedStore& store) {
    return store.Rotate(permit_.key_name(), expected_version, pair);
  };
  KeyPtr key = co_await permit_.store().Update(permit_.scope(),
                                               permit_.key_name(), rotate);
  ReportNewVersion(permit_, Change::kRotated, *key);
  co_return key;
}

Async<KeyPtr> Authorized<Permission::kDisable>::Disable(
    uint32_t version) const {
  return ChangeState(permit_, version, Change::kDisabled);
}

Async<KeyPtr> Authorized<Permission::kDisable>::Enable(uint32_t version) const {
  return ChangeState(permit_, version, Change::kEnabled);
}

Async<KeyPtr> Authorized<Permission::kDestroy>::ScheduleDestruction(
    uint32_t version) const {
  return ChangeState(permit_, version, Change::kDestroyScheduled);
}

Async<KeyPtr> Authorized<Permission::kDestroy>::CancelDestruction(
    uint32_t version) const {
  return ChangeState(permit_, version, Change::kDestroyCancelled);
}

}  // namespace isosign::server
