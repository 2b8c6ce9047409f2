#include "server/keystore/keyring.h"

#include "server/async/pause.h"

namespace isosign::server {
namespace {

Task<Keyring::SignerPtr> UnsealSigner(const Key& key,
                                      const KeyVersion& version) {
  KeyPair pair = key.Unseal(version);
  co_return co_await key.algorithm().LoadSigner(std::move(pair));
}

}  // namespace

Keyring::Keyring(Vault& vault, bool shared, size_t cache_size,
                 std::function<void(LoadKind)> on_load,
                 StoreWatch::OnLook on_look)
    : vault_(vault),
      shared_(shared),
      on_load_(std::move(on_load)),
      records_(cache_size,
               [](const Key& key) { return key.versions().size(); }),
      signers_(cache_size),
      verifiers_(cache_size),
      supplied_(cache_size),
      watch_(vault, [this] { records_.Clear(); }, std::move(on_look)) {}

Async<KeyPtr> Keyring::LoadRecord(Scope& scope, const std::string& name) {
  on_load_(LoadKind::kRecord);
  const auto read = [&](Vault& vault) { return vault.Read(name); };
  KeyPtr key = co_await WithVault(scope, read);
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
    if (!version.enabled()) signers_.Forget(ToString(version.fingerprint));
  }
}

Async<Keyring::SignerPtr> Keyring::LoadSigner(Scope& scope, const Key& key,
                                              const KeyVersion& version) {
  on_load_(LoadKind::kSigner);
  co_return co_await scope.Run(UnsealSigner(key, version),
                               key.algorithm().LoadCost());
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
