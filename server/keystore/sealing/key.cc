#include "server/keystore/sealing/key.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/schemes/registry.h"

namespace isosign::server {

std::string StateInWords(const StoredVersion& version) {
  switch (version.state) {
    case VersionState::kEnabled:
      return "enabled";
    case VersionState::kDisabled:
      return "disabled";
    case VersionState::kDestroyScheduled:
      return absl::FormatTime("scheduled for destruction at %Y-%m-%dT%H:%M:%SZ",
                              version.destroy_time, absl::UTCTimeZone());
    case VersionState::kDestroyed:
      break;
  }
  return "destroyed";
}

std::optional<std::string> FindDamage(const StoredKeyWithVersions& key,
                                      const StoreKeys& store_keys) {
  uint32_t sound = 0;
  for (const StoredVersion& version : key.versions) {
    if (version.number != sound + 1) break;
    if (!store_keys.OpenVersion(key, version)) {
      return absl::StrCat("the seal of version ", version.number,
                          " does not hold");
    }
    ++sound;
  }
  if (sound == 0 || sound != key.versions.size() ||
      sound != key.current_version) {
    return absl::StrCat("its versions are not 1 to ",
                        std::max(key.current_version, 1U));
  }
  return std::nullopt;
}

absl::StatusOr<KeyPtr> Key::Check(StoredKeyWithVersions stored,
                                  std::shared_ptr<const StoreKeys> store_keys) {
  if (const auto damage = FindDamage(stored, *store_keys)) {
    return absl::DataLossError(absl::StrCat(
        "the key '", stored.name, "' is damaged in the store: ", *damage));
  }
  auto key = std::make_shared<Key>();
  key->record_ = static_cast<const StoredKey&>(stored);
  key->algorithm_ = FindAlgorithm(stored.algorithm);
  key->store_keys_ = std::move(store_keys);
  for (StoredVersion& version : stored.versions) {
    Bytes fingerprint = Fingerprint(version.public_key);
    key->versions_.push_back({std::move(version), std::move(fingerprint)});
  }
  return key;
}

absl::Status Key::CheckRunnable() const {
  if (algorithm_.ok()) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat(
      "the key '", record_.name, "' is of ", record_.algorithm,
      ", which this server cannot run: ", algorithm_.status().message()));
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

absl::Status Key::WrongState(const KeyVersion& version,
                             const char* advice) const {
  return absl::FailedPreconditionError(
      absl::StrCat("version ", version.number, " of the key '", record_.name,
                   "' is ", StateInWords(version), advice));
}

bool Key::Matches(const StoredKeyWithVersions& stored) const {
  return record_ == stored &&
         std::equal(versions_.begin(), versions_.end(), stored.versions.begin(),
                    stored.versions.end());
}

KeyPair Key::Unseal(const KeyVersion& version) const {
  // Check has opened it once.
  return {store_keys_->OpenVersion(record_, version).value(),
          version.public_key};
}

}  // namespace isosign::server
