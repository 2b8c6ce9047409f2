// The calls that make and describe keys and algorithms.

#include <algorithm>
#include <string>
#include <vector>

#include "core/schemes/registry.h"
#include "server/log.h"
#include "server/rpc/handlers.h"
#include "server/rpc/messages.h"

namespace isosign::server {
namespace {

constexpr uint32_t kDefaultPageSize = 100;
constexpr uint32_t kMaxPageSize = 1000;

void SetTime(absl::Time time, google::protobuf::Timestamp& out) {
  const timespec parts = absl::ToTimespec(time);
  out.set_seconds(parts.tv_sec);
  out.set_nanos(static_cast<int32_t>(parts.tv_nsec));
}

void Summarize(const StoredKey& key, v1::Key& out) {
  out.set_name(key.name);
  out.set_algorithm(key.algorithm);
  if (const auto algorithm = FindAlgorithm(key.algorithm); algorithm.ok()) {
    out.set_security_status(SecurityStatusOf((*algorithm)->info()));
  }
  out.set_current_version(key.current_version);
  SetTime(key.created, *out.mutable_create_time());
}

void Describe(const Key& key, v1::Key& out) {
  Summarize(key.record(), out);
  for (const KeyVersion& version : key.versions()) {
    v1::KeyVersion& entry = *out.add_versions();
    entry.set_version(version.number);
    entry.set_fingerprint(ToString(version.fingerprint));
    SetTime(version.created, *entry.mutable_create_time());
  }
}

void AddPublicKey(const KeyVersion& version, v1::GetPublicKeyResponse& out) {
  v1::PublicKey& entry = *out.add_public_keys();
  entry.set_key_version(version.number);
  entry.set_public_key(ToString(version.public_key));
  entry.set_fingerprint(ToString(version.fingerprint));
}

void LogNewVersion(const char* event, const Call& call, const Key& key) {
  const KeyVersion& version = key.versions().back();
  Log(LogLevel::kInfo, event,
      {{"caller", call.caller()},
       {"key", key.record().name},
       {"algorithm", key.record().algorithm},
       {"version", int64_t{version.number}},
       {"fingerprint", Hex(version.fingerprint)}});
}

absl::StatusOr<const Algorithm*> ChooseAlgorithm(const std::string& name) {
  if (name.empty()) return &DefaultAlgorithm();
  return FindAlgorithm(name);
}

}  // namespace

Async<Done> ListAlgorithms(Call& call, const v1::ListAlgorithmsRequest&,
                           v1::ListAlgorithmsResponse& response) {
  for (const Algorithm* algorithm : Algorithms()) {
    const AlgorithmInfo& info = algorithm->info();
    v1::Algorithm& entry = *response.add_algorithms();
    entry.set_name(info.name);
    entry.set_kind(info.kind == Kind::kUndeniable
                       ? v1::ALGORITHM_KIND_UNDENIABLE
                       : v1::ALGORITHM_KIND_SIGNATURE);
    entry.set_security_status(SecurityStatusOf(info));
    entry.set_security_note(info.security_note);
    if (info.digest) entry.add_digests(DigestName(*info.digest));
    entry.set_binds_context(info.binds_context);
    entry.set_max_public_key_size(info.max_public_key_size);
    entry.set_max_signature_size(info.max_signature_size);
    entry.set_enabled(
        CheckAllowed(info, call.resources().options.allow_broken).ok());
    entry.set_is_default(algorithm == &DefaultAlgorithm());
  }
  co_return Done();
}

Async<Done> GetPublicKey(Call& call, const v1::GetPublicKeyRequest& request,
                         v1::GetPublicKeyResponse& response) {
  if (request.all_versions() && request.key_version() != 0) {
    co_return absl::InvalidArgumentError(
        "ask for one version or for all, not both");
  }
  const Keyring::KeyPtr key = co_await call.FindKey(request.key_name());
  const KeyVersion* named = co_await key->FindVersion(request.key_version());
  for (const KeyVersion& version : key->versions()) {
    if (request.all_versions() || &version == named) {
      AddPublicKey(version, response);
    }
  }
  SetAlgorithm(key->algorithm().info(), response);
  co_return Done();
}

Async<Done> CreateKey(Call& call, const v1::CreateKeyRequest& request,
                      v1::CreateKeyResponse& response) {
  co_await call.NameKey(request.key_name());
  const Algorithm* algorithm = co_await ChooseAlgorithm(request.algorithm());
  co_await call.Use(*algorithm);
  const Keyring::KeyPtr key =
      co_await call.keyring().Create(call, request.key_name(), *algorithm);
  LogNewVersion("key_created", call, *key);
  Describe(*key, *response.mutable_key());
  co_return Done();
}

Async<Done> GetKey(Call& call, const v1::GetKeyRequest& request,
                   v1::GetKeyResponse& response) {
  const Keyring::KeyPtr key = co_await call.FindKey(request.key_name());
  Describe(*key, *response.mutable_key());
  co_return Done();
}

Async<Done> ListKeys(Call& call, const v1::ListKeysRequest& request,
                     v1::ListKeysResponse& response) {
  // A token is the last name of its page, so keys made meanwhile move nothing.
  const std::string& after = request.page_token();
  if (!after.empty() && !CheckKeyName(after).ok()) {
    co_return absl::InvalidArgumentError(
        "the page token did not come from ListKeys");
  }
  const size_t size = request.page_size() == 0
                          ? kDefaultPageSize
                          : std::min(request.page_size(), kMaxPageSize);
  std::vector<StoredKey> keys =
      co_await call.keyring().List(call, after, size + 1);
  if (keys.size() > size) {
    keys.pop_back();
    response.set_next_page_token(keys.back().name);
  }
  for (const StoredKey& key : keys) Summarize(key, *response.add_keys());
  co_return Done();
}

Async<Done> RotateKey(Call& call, const v1::RotateKeyRequest& request,
                      v1::RotateKeyResponse& response) {
  const Keyring::KeyPtr old = co_await call.FindKey(request.key_name());
  co_await call.Use(old->algorithm());
  const Keyring::KeyPtr key =
      co_await call.keyring().Rotate(call, *old, request.expected_version());
  LogNewVersion("key_rotated", call, *key);
  Describe(*key, *response.mutable_key());
  co_return Done();
}

}  // namespace isosign::server
