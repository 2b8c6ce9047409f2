#include "server/keystore/keyring.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

Task<KeyPair> GenerateTask(const Algorithm& algorithm) {
  co_return co_await algorithm.Generate(FreshEntropy());
}

Async<KeyPair> Generate(Scope& scope, const Algorithm& algorithm) {
  return scope.Run(GenerateTask(algorithm),
                   algorithm.Cost(Operation::kGenerate));
}

Task<Keyring::SignerPtr> UnsealSigner(const Key& key, const KeyVersion& version,
                                      const MasterKey& master) {
  KeyPair pair = co_await key.Unseal(version, master);
  co_return co_await key.algorithm().LoadSigner(std::move(pair));
}

}  // namespace

Keyring::Keyring(std::unique_ptr<Store> store, MasterKey master,
                 size_t cache_size, std::function<void(LoadKind)> on_load)
    : store_(std::move(store)),
      master_(std::move(master)),
      on_load_(std::move(on_load)),
      records_(cache_size,
               [](const Key& key) { return key.versions().size(); }),
      signers_(cache_size),
      verifiers_(cache_size),
      supplied_(cache_size) {}

absl::StatusOr<Keyring::KeyPtr> Keyring::Read(const std::string& name) {
  ISOSIGN_ASSIGN_OR_RETURN(StoredKeyWithVersions stored, store_->Get(name));
  return Key::Check(std::move(stored), master_);
}

absl::StatusOr<Keyring::KeyPtr> Keyring::AddKey(const StoredKey& record,
                                                const KeyPair& pair) {
  absl::Status status = store_->Create(record.name, record.algorithm,
                                       Key::Seal(record, 1, pair, master_));
  if (!status.ok()) return status;
  // A load that began before the write could still answer NOT_FOUND.
  records_.Forget(record.name);
  return Read(record.name);
}

absl::StatusOr<Keyring::KeyPtr> Keyring::AddVersion(const std::string& name,
                                                    uint32_t expected_version,
                                                    const KeyPair& pair) {
  ISOSIGN_ASSIGN_OR_RETURN(const KeyPtr key, Read(name));
  const uint32_t current = key->record().current_version;
  if (expected_version != 0 && expected_version != current) {
    return absl::AbortedError(absl::StrCat("the current version of '", name,
                                           "' is ", current, ", not ",
                                           expected_version));
  }
  if (current >= kMaxVersions) {
    return absl::FailedPreconditionError(
        absl::StrCat("the key '", name, "' has reached the limit of ",
                     kMaxVersions, " versions; create another key"));
  }
  absl::Status status = store_->AddVersion(
      name, Key::Seal(key->record(), current + 1, pair, master_));
  // A commit that reports an error may have happened all the same.
  records_.Forget(name);
  if (!status.ok()) return status;
  return Read(name);
}

Async<Keyring::KeyPtr> Keyring::LoadRecord(Scope& scope,
                                           const std::string& name) {
  on_load_(LoadKind::kRecord);
  const auto read = [&] { return Read(name); };
  co_return co_await scope.Offload(read);
}

Async<Keyring::KeyPtr> Keyring::Find(Scope& scope, const std::string& name) {
  return records_.Get(name, LoadRecord(scope, name));
}

Async<std::vector<StoredKey>> Keyring::List(Scope& scope,
                                            const std::string& after,
                                            size_t limit) {
  return scope.Offload(
      [this, after, limit] { return store_->List(after, limit); });
}

Async<Keyring::KeyPtr> Keyring::Create(Scope& scope, const std::string& name,
                                       const Algorithm& algorithm) {
  const KeyPair pair = co_await Generate(scope, algorithm);
  const auto write = [&] {
    return AddKey({.name = name, .algorithm = algorithm.info().name}, pair);
  };
  co_return co_await scope.Offload(write);
}

Async<Keyring::KeyPtr> Keyring::Rotate(Scope& scope, const Key& key,
                                       uint32_t expected_version) {
  const KeyPair pair = co_await Generate(scope, key.algorithm());
  const auto write = [&] {
    return AddVersion(key.record().name, expected_version, pair);
  };
  co_return co_await scope.Offload(write);
}

Async<Keyring::SignerPtr> Keyring::LoadSigner(Scope& scope, const Key& key,
                                              const KeyVersion& version) {
  on_load_(LoadKind::kSigner);
  co_return co_await scope.Run(UnsealSigner(key, version, master_),
                               key.algorithm().Cost(Operation::kGenerate));
}

Async<Keyring::VerifierPtr> Keyring::LoadVerifier(Scope& scope,
                                                  const Algorithm& algorithm,
                                                  ByteView public_key,
                                                  LoadKind kind) {
  on_load_(kind);
  co_return co_await scope.Run(algorithm.LoadVerifier(ToBytes(public_key)),
                               algorithm.Cost(Operation::kGenerate));
}

Async<Keyring::SignerPtr> Keyring::GetSigner(Scope& scope, const Key& key,
                                             const KeyVersion& version) {
  return signers_.Get(ToString(version.fingerprint),
                      LoadSigner(scope, key, version));
}

Async<Keyring::VerifierPtr> Keyring::GetVerifier(Scope& scope, const Key& key,
                                                 const KeyVersion& version) {
  return verifiers_.Get(ToString(version.fingerprint),
                        LoadVerifier(scope, key.algorithm(), version.public_key,
                                     LoadKind::kVerifier));
}

Async<Keyring::VerifierPtr> Keyring::GetSuppliedVerifier(
    Scope& scope, const Algorithm& algorithm, const std::string& public_key) {
  return supplied_.Get(
      public_key,
      LoadVerifier(scope, algorithm, AsBytes(public_key), LoadKind::kSupplied));
}

}  // namespace isosign::server
