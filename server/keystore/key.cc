#include "server/keystore/key.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"

namespace isosign::server {
namespace {

// Calls `use` with the label that ties a private key to its place in the store.
template <class Use>
auto WithLabel(const StoredKey& key, const StoredVersion& version, Use use) {
  return use({AsBytes("isosign-v1 private key"), AsBytes(key.name),
              AsBytes(absl::StrCat(version.number)), AsBytes(key.algorithm),
              ByteView(version.public_key)});
}

}  // namespace

absl::Status CheckKeyName(const std::string& name) {
  if (name.empty() || name.size() > kMaxKeyNameSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("the key name has ", name.size(),
                     " bytes; it must have from 1 to ", kMaxKeyNameSize));
  }
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-' ||
           c == '/';
  };
  if (!absl::ascii_isalnum(name[0]) || !std::ranges::all_of(name, allowed)) {
    return absl::InvalidArgumentError(
        "a key name has only ASCII letters, digits, '.', '_', '-' and '/', and "
        "starts with a letter or a digit");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Key>> Key::Check(
    StoredKeyWithVersions stored, const MasterKey& master) {
  auto key = std::make_shared<Key>();
  key->record_ = static_cast<const StoredKey&>(stored);
  for (StoredVersion& version : stored.versions) {
    if (version.number != key->versions_.size() + 1) break;
    Bytes fingerprint = Fingerprint(version.public_key);
    key->versions_.push_back({std::move(version), std::move(fingerprint)});
    ISOSIGN_RETURN_IF_ERROR(
        key->Unseal(key->versions_.back(), master).status());
  }
  if (key->versions_.size() != stored.versions.size() ||
      key->versions_.size() != stored.current_version) {
    return key->Damaged(
        absl::StrCat("its versions are not 1 to ", stored.current_version));
  }
  const auto algorithm = FindAlgorithm(stored.algorithm);
  if (!algorithm.ok()) {
    return absl::UnimplementedError(
        absl::StrCat("the key '", stored.name, "' is of ", stored.algorithm,
                     ", which this build of the server does not have"));
  }
  key->algorithm_ = *algorithm;
  return key;
}

StoredVersion Key::Seal(const StoredKey& key, uint32_t number,
                        const KeyPair& pair, const MasterKey& master) {
  StoredVersion version{
      .number = number, .public_key = pair.public_key, .created = absl::Now()};
  version.sealed_private_key =
      WithLabel(key, version, [&](MasterKey::Label label) {
        return master.Seal(pair.private_key, label);
      });
  return version;
}

absl::StatusOr<KeyPair> Key::Unseal(const KeyVersion& version,
                                    const MasterKey& master) const {
  std::optional<Secret> private_key =
      WithLabel(record_, version, [&](MasterKey::Label label) {
        return master.Open(version.sealed_private_key, label);
      });
  if (!private_key) {
    return Damaged(
        absl::StrCat("the seal of version ", version.number, " does not hold"));
  }
  return KeyPair{*std::move(private_key), version.public_key};
}

absl::StatusOr<const KeyVersion*> Key::FindVersion(uint32_t number) const {
  if (number > versions_.size()) {
    return absl::NotFoundError(
        absl::StrCat("the key '", record_.name, "' has no version ", number,
                     "; its current version is ", record_.current_version));
  }
  return &versions_[(number == 0 ? record_.current_version : number) - 1];
}

const KeyVersion* Key::MatchFingerprint(ByteView prefix) const {
  for (const KeyVersion& version : versions_) {
    if (prefix.size() <= version.fingerprint.size() &&
        std::equal(prefix.begin(), prefix.end(), version.fingerprint.begin())) {
      return &version;
    }
  }
  return nullptr;
}

absl::Status Key::Damaged(const std::string& why) const {
  return absl::DataLossError(absl::StrCat("the key '", record_.name,
                                          "' is damaged in the store: ", why));
}

}  // namespace isosign::server
