// The calls that describe keys and algorithms.

#include <algorithm>
#include <string>
#include <vector>

#include "common/limits.h"
#include "core/schemes/registry.h"
#include "server/handlers/handlers.h"
#include "server/handlers/messages.h"

namespace isosign::server {
namespace {

constexpr uint32_t kDefaultPageSize = 100;

void AddPublicKey(const KeyVersion& version, v1::GetPublicKeyResponse& out) {
  v1::PublicKey& entry = *out.add_public_keys();
  entry.set_key_version(version.number);
  entry.set_public_key(ToString(version.public_key));
  entry.set_fingerprint(ToString(version.fingerprint));
  entry.set_state(static_cast<v1::VersionState>(version.state));
}

}  // namespace

Async<Done> ListAlgorithms(Call& call, const v1::ListAlgorithmsRequest&,
                           v1::ListAlgorithmsResponse& response) {
  const AlgorithmRules& rules = call.resources().algorithm_rules;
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
    entry.set_is_default(algorithm == rules.default_algorithm());
    entry.set_excluded(rules.Excludes(*algorithm));
  }
  co_return Done();
}

Async<Done> GetPublicKey(Call& call, const v1::GetPublicKeyRequest& request,
                         v1::GetPublicKeyResponse& response) {
  if (request.all_versions() && request.key_version() != 0) {
    co_return absl::InvalidArgumentError(
        "ask for one version or for all, not both");
  }
  const KeyPtr key = co_await call.FindAnyKey(request.key_name());
  const KeyVersion* named = co_await key->FindVersion(request.key_version());
  if (request.all_versions()) {
    for (const KeyVersion& version : key->versions()) {
      version.enabled() ? AddPublicKey(version, response)
                        : response.add_omitted_versions(version.number);
    }
  } else {
    call.audit_entry().version = named->number;
    if (request.key_version() != 0 || named->enabled()) {
      AddPublicKey(*named, response);
    }
  }
  if (response.public_keys().empty()) {
    co_return key->WrongState(
        *named, "; the public key of such a version is given only by number");
  }
  SetAlgorithmByName(key->record().algorithm, response);
  co_return Done();
}

Async<Done> GetKey(Call& call, const v1::GetKeyRequest& request,
                   v1::GetKeyResponse& response) {
  const KeyPtr key = co_await call.FindAnyKey(request.key_name());
  Describe(*key, *response.mutable_key());
  co_return Done();
}

Async<Done> ListKeys(Call& call, const v1::ListKeysRequest& request,
                     v1::ListKeysResponse& response) {
  const std::vector<NameRange> names = co_await call.grants().Readable();
  co_await CheckPageToken(request.page_token());
  const size_t size =
      request.page_size() == 0
          ? kDefaultPageSize
          : std::min<uint32_t>(request.page_size(), kMaxListPageSize);
  const auto list = [&](SealedStore& store) {
    return store.List(names, request.page_token(), size + 1);
  };
  std::vector<StoredKey> keys = co_await call.keyring().Read(call, list);
  if (keys.size() > size) {
    keys.pop_back();
    response.set_next_page_token(keys.back().name);
  }
  for (const StoredKey& key : keys) Summarize(key, *response.add_keys());
  co_return Done();
}

}  // namespace isosign::server
