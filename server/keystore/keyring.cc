#include "server/keystore/keyring.h"

#include "absl/strings/str_cat.h"
#include "server/async/combine.h"
#include "server/async/pause.h"

namespace isosign::server {
namespace {

Task<Keyring::SignerPtr> UnsealSigner(const Key& key,
                                      const KeyVersion& version) {
  KeyPair pair = key.Unseal(version);
  co_return co_await key.algorithm().LoadSigner(std::move(pair));
}

// Neither a name nor an algorithm has a space.
std::string RowOf(const Key& key, const KeyVersion& version) {
  return absl::StrCat(key.record().name, " ", version.number, " ",
                      key.record().algorithm, " ",
                      ToString(version.fingerprint));
}

}  // namespace

Keyring::Keyring(Vault& vault, Settings settings)
    : vault_(vault),
      shared_(settings.shared),
      on_load_(std::move(settings.on_load)),
      records_(settings.cache_size,
               [](const Key& key) { return key.versions().size(); }),
      signers_(settings.cache_size),
      verifiers_(settings.cache_size),
      supplied_(settings.cache_size),
      watch_(
          vault, [this] { records_.Clear(); },
          [this, on_look = std::move(settings.on_look)](bool up) {
            if (up) has_missed_ = false;
            on_look(up);
          }),
      readers_(settings.reading_threads) {}

bool Keyring::IsServing() const {
  if (vault_.emptied()) return false;
  if (IsStoreUp()) return true;
  return !shared_ && !has_missed_ && !records_.empty();
}

Async<KeyPtr> Keyring::LoadRecord(Scope& scope, const std::string& name) {
  on_load_(LoadKind::kRecord);
  const auto read = [&](Vault& vault) {
    absl::StatusOr<KeyPtr> key = vault.Read(name);
    if (!key.ok()) has_missed_ = true;
    return key;
  };
  KeyPtr key = co_await Read(scope, read);
  ForgetUnusable(*key);
  co_return key;
}

Async<KeyPtr> Keyring::Find(Scope& scope, const std::string& name) {
  if (shared_ && !watch_.LeaseHolds()) return LoadRecord(scope, name);
  return records_.Get(name, LoadRecord(scope, name));
}

Async<Done> Keyring::Settle() {
  records_.Clear();
  return shared_ ? Pause(StoreWatch::kLease) : Ready<Done>(Done());
}

void Keyring::ForgetUnusable(const Key& key) {
  for (const KeyVersion& version : key.versions()) {
    if (!version.enabled()) signers_.Forget(RowOf(key, version));
  }
}

Async<Keyring::SignerPtr> Keyring::LoadSigner(Scope& scope, const Key& key,
                                              const KeyVersion& version) {
  on_load_(LoadKind::kSigner);
  const Caught<SignerPtr> signer = co_await Catch(
      scope.Run(UnsealSigner(key, version), key.algorithm().LoadCost()));
  // The caller's request had no part in that.
  if (absl::IsInvalidArgument(signer.status)) {
    co_return absl::DataLossError(absl::StrCat(
        "version ", version.number, " of the key '", key.record().name,
        "' does not work: ", signer.status.message()));
  }
  co_await signer.status;
  co_return signer.value;
}

Async<Keyring::VerifierPtr> Keyring::LoadVerifier(Scope& scope,
                                                  const Algorithm& algorithm,
                                                  ByteView public_key,
                                                  LoadKind kind) {
  on_load_(kind);
  co_return co_await scope.Run(algorithm.LoadVerifier(ToBytes(public_key)),
                               algorithm.LoadCost());
}

Async<Keyring::SignerPtr> Keyring::GetSigner(Scope& scope, const Key& key,
                                             const KeyVersion& version) {
  return signers_.Get(RowOf(key, version), LoadSigner(scope, key, version));
}

Async<Keyring::VerifierPtr> Keyring::GetVerifier(Scope& scope, const Key& key,
                                                 const KeyVersion& version) {
  return verifiers_.Get(RowOf(key, version),
                        LoadVerifier(scope, key.algorithm(), version.public_key,
                                     LoadKind::kVerifier));
}

Async<Keyring::VerifierPtr> Keyring::GetSuppliedVerifier(
    Scope& scope, const Algorithm& algorithm, const std::string& public_key) {
  return supplied_.Get(
      absl::StrCat(algorithm.info().name, " ", public_key),
      LoadVerifier(scope, algorithm, AsBytes(public_key), LoadKind::kSupplied));
}

}  // namespace isosign::server
