// The calls that change a key.

#include <string>

#include "core/base/random.h"
#include "server/base/log.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

Async<KeyPair> Generate(Call& call, const Algorithm& algorithm) {
  co_await call.Use(algorithm);
  co_return co_await call.Run(algorithm.Generate(FreshEntropy()),
                              algorithm.Cost(Operation::kGenerate));
}

void ReportNewVersion(Call& call, Change change, const Key& key) {
  const KeyVersion& version = key.versions().back();
  call.audit_entry().version = version.number;
  call.resources().metrics.RecordChange(change);
  Log(LogLevel::kInfo,
      change == Change::kCreated ? "key_created" : "key_rotated",
      {{"caller", call.caller()},
       {"key", key.record().name},
       {"algorithm", key.record().algorithm},
       {"version", int64_t{version.number}},
       {"fingerprint", Hex(version.fingerprint)}});
}

Async<Done> ChangeState(Call& call, Change change, const std::string& name,
                        uint32_t version, v1::Key& reply) {
  co_await call.NameKey(name);
  if (version == 0) {
    co_return absl::InvalidArgumentError(
        "name the version to change; they count from 1");
  }
  call.audit_entry().version = version;
  co_await call.AuditStart();
  const auto apply = [&](SealedStore& store) {
    return store.ChangeState(name, version, change);
  };
  const Changed result = co_await call.keyring().Amend(call, apply);
  if (result.changed) {
    ReportChange(call.resources(), call.caller(), change, *result.key, version);
  }
  Describe(*result.key, reply);
  co_return Done();
}

}  // namespace

void ReportChange(const Resources& resources, const std::string& caller,
                  Change change, const Key& key, uint32_t version) {
  resources.keyring.ForgetUnusable(key);
  resources.metrics.RecordChange(change);
  Log(LogLevel::kInfo, "key_changed",
      {{"caller", caller},
       {"key", key.record().name},
       {"version", int64_t{version}},
       {"change", kChangeLabels[static_cast<int>(change)]}});
}

Async<Done> CreateKey(Call& call, const v1::CreateKeyRequest& request,
                      v1::CreateKeyResponse& response) {
  co_await call.NameKey(request.key_name());
  const Algorithm* algorithm =
      co_await call.resources().algorithm_rules.ForNewKey(request.algorithm());
  const KeyPair pair = co_await Generate(call, *algorithm);
  co_await call.AuditStart();
  const auto create = [&](SealedStore& store) {
    return store.Create(request.key_name(), *algorithm, pair);
  };
  const KeyPtr key = co_await call.keyring().Write(call, create);
  ReportNewVersion(call, Change::kCreated, *key);
  Describe(*key, *response.mutable_key());
  co_return Done();
}

Async<Done> RotateKey(Call& call, const v1::RotateKeyRequest& request,
                      v1::RotateKeyResponse& response) {
  const KeyPtr old = co_await call.FindKey(request.key_name());
  const KeyPair pair = co_await Generate(call, old->algorithm());
  co_await call.AuditStart();
  const auto rotate = [&](SealedStore& store) {
    return store.Rotate(request.key_name(), request.expected_version(), pair);
  };
  const KeyPtr key = co_await call.keyring().Amend(call, rotate);
  ReportNewVersion(call, Change::kRotated, *key);
  Describe(*key, *response.mutable_key());
  co_return Done();
}

Async<Done> DisableKeyVersion(Call& call,
                              const v1::DisableKeyVersionRequest& request,
                              v1::DisableKeyVersionResponse& response) {
  return ChangeState(call, Change::kDisabled, request.key_name(),
                     request.key_version(), *response.mutable_key());
}

Async<Done> EnableKeyVersion(Call& call,
                             const v1::EnableKeyVersionRequest& request,
                             v1::EnableKeyVersionResponse& response) {
  return ChangeState(call, Change::kEnabled, request.key_name(),
                     request.key_version(), *response.mutable_key());
}

Async<Done> DestroyKeyVersion(Call& call,
                              const v1::DestroyKeyVersionRequest& request,
                              v1::DestroyKeyVersionResponse& response) {
  return ChangeState(call, Change::kDestroyScheduled, request.key_name(),
                     request.key_version(), *response.mutable_key());
}

Async<Done> CancelDestruction(Call& call,
                              const v1::CancelDestructionRequest& request,
                              v1::CancelDestructionResponse& response) {
  return ChangeState(call, Change::kDestroyCancelled, request.key_name(),
                     request.key_version(), *response.mutable_key());
}

}  // namespace isosign::server
