// The server's keys: the store, the master key, and caches in front of them.

#ifndef ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
#define ISOSIGN_SERVER_KEYSTORE_KEYRING_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/async/cache.h"
#include "server/async/scope.h"
#include "server/keystore/key.h"

namespace isosign::server {

// What was not in its cache. Each is a metric's label.
enum class LoadKind { kRecord, kSigner, kVerifier, kSupplied };
inline constexpr const char* kLoadLabels[] = {"record", "signer", "verifier",
                                              "supplied"};

// Names have passed CheckKeyName. What is taken by reference must outlive the
// step that is returned.
class Keyring {
 public:
  using KeyPtr = std::shared_ptr<const Key>;
  using SignerPtr = std::shared_ptr<const Signer>;
  using VerifierPtr = std::shared_ptr<const Verifier>;

  // Each cache holds up to `cache_size` key versions.
  Keyring(std::unique_ptr<Store> store, MasterKey master, size_t cache_size,
          std::function<void(LoadKind)> on_load);

  Async<KeyPtr> Find(Scope& scope, const std::string& name);
  Async<std::vector<StoredKey>> List(Scope& scope, const std::string& after,
                                     size_t limit);
  Async<KeyPtr> Create(Scope& scope, const std::string& name,
                       const Algorithm& algorithm);
  // ABORTED unless `expected_version` is the current one, or 0.
  Async<KeyPtr> Rotate(Scope& scope, const Key& key, uint32_t expected_version);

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
  // These three run on the storage thread.
  absl::StatusOr<KeyPtr> Read(const std::string& name);
  absl::StatusOr<KeyPtr> AddKey(const StoredKey& record, const KeyPair& pair);
  absl::StatusOr<KeyPtr> AddVersion(const std::string& name,
                                    uint32_t expected_version,
                                    const KeyPair& pair);

  Async<KeyPtr> LoadRecord(Scope& scope, const std::string& name);
  Async<SignerPtr> LoadSigner(Scope& scope, const Key& key,
                              const KeyVersion& version);
  Async<VerifierPtr> LoadVerifier(Scope& scope, const Algorithm& algorithm,
                                  ByteView public_key, LoadKind kind);

  const std::unique_ptr<Store> store_;
  const MasterKey master_;
  const std::function<void(LoadKind)> on_load_;
  // By name. Every use of a key starts here, and only this can go stale.
  Cache<Key> records_;
  // By fingerprint, or by the whole key if it was supplied.
  Cache<Signer> signers_;
  Cache<Verifier> verifiers_;
  Cache<Verifier> supplied_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_KEYRING_H_
