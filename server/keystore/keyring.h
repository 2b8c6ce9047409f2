// The server's keys as calls reach them: the vault, with caches in front of it,
// and no thread waiting.

#ifndef ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
#define ISOSIGN_SERVER_KEYSTORE_KEYRING_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "server/async/cache.h"
#include "server/async/scope.h"
#include "server/keystore/vault.h"
#include "server/keystore/watch.h"

namespace isosign::server {

// What was not in its cache. Each is a metric's label.
enum class LoadKind { kRecord, kSigner, kVerifier, kSupplied };
inline constexpr const char* kLoadLabels[] = {"record", "signer", "verifier",
                                              "supplied"};

// Names have passed CheckKeyName. What is taken by reference must outlive the
// step that is returned.
class Keyring {
 public:
  using SignerPtr = std::shared_ptr<const Signer>;
  using VerifierPtr = std::shared_ptr<const Verifier>;

  // Other servers write to a store that is `shared`. Each cache holds up to
  // `cache_size` key versions.
  Keyring(Vault& vault, bool shared, size_t cache_size,
          std::function<void(LoadKind)> on_load, StoreWatch::OnLook on_look);

  // UNAVAILABLE if no key can be used. The only server of a store goes on from
  // its cache.
  absl::Status CheckServing() const {
    return shared_ ? watch_.status() : absl::OkStatus();
  }

  Async<KeyPtr> Find(Scope& scope, const std::string& name);

  // Calls `use(Vault&)`, which returns a StatusOr, on a storage thread.
  template <class Use,
            class T = typename std::invoke_result_t<Use, Vault&>::value_type>
  Async<T> WithVault(Scope& scope, Use use) {
    return scope.Offload([this, use]() -> absl::StatusOr<T> {
      // Or each call in the queue would wait out its own timeout.
      ISOSIGN_RETURN_IF_ERROR(CheckServing());
      return use(vault_);
    });
  }

  // Ends when no replica uses what the changes made so far have outdated.
  Async<Done> Settle();

  // WithVault and then Settle, even if `use` found nothing to do: it may be
  // repeating a change of a moment ago.
  template <class Use,
            class T = typename std::invoke_result_t<Use, Vault&>::value_type>
  Async<T> Amend(Scope& scope, Use use) {
    T result = co_await WithVault(scope, use);
    co_await Settle();
    co_return result;
  }

  // Drops the private keys of the versions that are out of use.
  void ForgetUnusable(const Key& key);

  Async<SignerPtr> GetSigner(Scope& scope, const Key& key,
                             const KeyVersion& version);
  Async<VerifierPtr> GetVerifier(Scope& scope, const Key& key,
                                 const KeyVersion& version);
  // For a caller's own key. These are kept apart, so that no caller can push
  // the server's keys out of their cache.
  Async<VerifierPtr> GetSuppliedVerifier(Scope& scope,
                                         const Algorithm& algorithm,
                                         const std::string& public_key);

 private:
  Async<KeyPtr> LoadRecord(Scope& scope, const std::string& name);
  Async<SignerPtr> LoadSigner(Scope& scope, const Key& key,
                              const KeyVersion& version);
  Async<VerifierPtr> LoadVerifier(Scope& scope, const Algorithm& algorithm,
                                  ByteView public_key, LoadKind kind);

  Vault& vault_;
  const bool shared_;
  const std::function<void(LoadKind)> on_load_;
  // By name. Every use of a key starts here, and only this can go stale.
  Cache<Key> records_;
  // By fingerprint, or by the whole key if it was supplied.
  Cache<Signer> signers_;
  Cache<Verifier> verifiers_;
  Cache<Verifier> supplied_;
  StoreWatch watch_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
