#include "server/keystore/sealing/store_keys.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"
#include "server/keystore/sealing/seal.h"

namespace isosign::server {
namespace {

constexpr char kStoreKeysLabel[] = "isosign-v1 store keys";
constexpr size_t kIndexSize = 4;

Label LabelOf(const StoredKey& key, const StoredVersion& version) {
  return {"isosign-v1 private key",
          key.name,
          absl::StrCat(version.number),
          key.algorithm,
          ToString(version.public_key),
          absl::StrCat(absl::ToUnixMicros(version.created)),
          absl::StrCat(static_cast<int64_t>(version.state)),
          absl::StrCat(absl::ToUnixMicros(version.destroy_time))};
}

}  // namespace

absl::StatusOr<StoreKeys> StoreKeys::Unlock(ByteView sealed,
                                            const std::string& path) {
  absl::Status damaged =
      absl::DataLossError("its sealed store keys are damaged");
  if (sealed.size() < kMasterKeyIdSize) return damaged;
  StoreKeys keys;
  keys.sealed_ = ToBytes(sealed);

  ISOSIGN_ASSIGN_OR_RETURN(const std::vector<MasterKey> masters,
                           ReadMasterKeys(path));
  const auto master = std::ranges::find(
      masters, ToBytes(sealed.first(kMasterKeyIdSize)), &MasterKey::id);
  if (master == masters.end()) {
    return absl::FailedPreconditionError(
        absl::StrCat("wrong master key: it is sealed under the one with id ",
                     keys.master_key_id(), ", which is not in ", path));
  }
  std::optional<Secret> plain =
      Open(master->key, sealed.subspan(kMasterKeyIdSize), {kStoreKeysLabel});
  if (!plain || plain->size() < kSealingKeySize) return damaged;
  keys.keys_ = *std::move(plain);
  return keys;
}

StoreKeys StoreKeys::RotatedUnder(const MasterKey& master) const {
  StoreKeys next = *this;
  next.keys_.Append(FreshEntropy(kSealingKeySize).Expose());
  next.sealed_ = master.id;
  Append(next.sealed_, Seal(master.key, next.keys_, {kStoreKeysLabel}));
  return next;
}

std::string StoreKeys::master_key_id() const {
  return Hex(ByteView(sealed_).first(kMasterKeyIdSize));
}

void StoreKeys::SealVersion(const StoredKey& key, const Secret& private_key,
                            StoredVersion& version) const {
  const size_t index = count() - 1;
  Bytes sealed;
  for (size_t i = 0; i < kIndexSize; ++i) sealed.push_back(index >> (8 * i));
  Append(sealed, Seal(Nth(index), private_key, LabelOf(key, version)));
  version.sealed_private_key = std::move(sealed);
}

std::optional<Secret> StoreKeys::OpenVersion(
    const StoredKey& key, const StoredVersion& version) const {
  const ByteView sealed = version.sealed_private_key;
  if (sealed.size() < kIndexSize) return std::nullopt;
  size_t index = 0;
  for (size_t i = 0; i < kIndexSize; ++i) index |= size_t{sealed[i]} << (8 * i);
  if (index >= count()) return std::nullopt;
  return Open(Nth(index), sealed.subspan(kIndexSize), LabelOf(key, version));
}

bool StoreKeys::LooksErased(const StoredVersion& version) {
  return version.sealed_private_key.size() == kIndexSize + kSealOverhead;
}

Secret StoreKeys::Nth(size_t index) const {
  return Secret(
      keys_.Expose().subspan(index * kSealingKeySize, kSealingKeySize));
}

size_t StoreKeys::count() const { return keys_.size() / kSealingKeySize; }

}  // namespace isosign::server
