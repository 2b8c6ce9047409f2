// The server's keys as calls reach them: the vault, with caches in front of it,
// and no thread waiting.

#ifndef ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
#define ISOSIGN_SERVER_KEYSTORE_KEYRING_H_

#include <atomic>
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

  struct Settings {
    // Whether other servers write to the store.
    bool shared = false;
    // The key versions that each cache holds.
    size_t cache_size = 0;
    size_t reading_threads = 1;
    std::function<void(LoadKind)> on_load;
    StoreWatch::OnLook on_look;
  };

  Keyring(Vault& vault, Settings settings);

  // UNAVAILABLE if this is a replica that has lost touch with its store. The
  // only server of a store goes on from its cache.
  absl::Status CheckInTouch() const {
    return shared_ ? watch_.status() : absl::OkStatus();
  }
  bool IsStoreUp() const { return watch_.status().ok(); }
  // False if calls that name a key fail for want of the store.
  bool IsServing() const;

  Async<KeyPtr> Find(Scope& scope, const std::string& name);

  // These call `use(Vault&)`, which returns a StatusOr, on a storage thread.
  // Writes have a thread of their own, so that no read waits behind one that
  // the database holds up.
  template <class Use>
  auto Read(Scope& scope, Use use) {
    return Offload(scope, readers_, use);
  }
  template <class Use>
  auto Write(Scope& scope, Use use) {
    return Offload(scope, writer_, use);
  }

  // Ends when no replica uses what the changes made so far have outdated.
  Async<Done> Settle();

  // Write and then Settle, even if `use` found nothing to do: it may be
  // repeating a change of a moment ago.
  template <class Use,
            class T = typename std::invoke_result_t<Use, Vault&>::value_type>
  Async<T> Amend(Scope& scope, Use use) {
    T result = co_await Write(scope, use);
    co_await Settle();
    co_return result;
  }

  // Drops every record, as after the store has lost rows.
  void ForgetRecords() { records_.Clear(); }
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
  template <class Use,
            class T = typename std::invoke_result_t<Use, Vault&>::value_type>
  Async<T> Offload(Scope& scope, StoragePool& pool, Use use) {
    return scope.Offload(pool, [this, use]() -> absl::StatusOr<T> {
      // Fail at once if the store is down, so that queued calls do not each
      // wait for a timeout.
      ISOSIGN_RETURN_IF_ERROR(CheckInTouch());
      return use(vault_);
    });
  }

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
  // These two are by the row that they came from, so that a row with another's
  // public key gains nothing by it.
  Cache<Signer> signers_;
  Cache<Verifier> verifiers_;
  // By the algorithm and the whole key.
  Cache<Verifier> supplied_;
  // Whether a key could not be read since the store was last seen to be up.
  std::atomic<bool> has_missed_ = false;
  StoreWatch watch_;
  StoragePool readers_;
  StoragePool writer_{1};
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
