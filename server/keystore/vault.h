// The store, unlocked: whole keys come out of it, and sealed ones go in.

#ifndef ISOSIGN_SERVER_KEYSTORE_VAULT_H_
#define ISOSIGN_SERVER_KEYSTORE_VAULT_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "server/keystore/lifecycle.h"
#include "server/keystore/store.h"

namespace isosign::server {

struct VaultOptions {
  std::string master_key_file;
  absl::Duration destroy_delay;
};

// A key after a change, which may have found nothing to do.
struct Changed {
  KeyPtr key;
  bool changed = true;
};

struct MasterKeyChange {
  std::string master_key_id;
  bool changed = true;
};

// Calls block, and may come from any thread. Each change is one transaction.
// Names have passed CheckKeyName.
class Vault {
 public:
  using StoreKeysPtr = std::shared_ptr<const StoreKeys>;

  // Checks the master key, then runs the migrations that are due. For a new
  // store it makes the master key, if there is none. A failure changes nothing.
  static absl::StatusOr<std::unique_ptr<Vault>> Open(
      std::vector<std::unique_ptr<Database>> connections, VaultOptions options);

  const VaultOptions& options() const { return options_; }
  Store& store() { return store_; }

  // The revision. UNAVAILABLE if this server can no longer use the store.
  absl::StatusOr<int64_t> Probe();

  absl::StatusOr<KeyPtr> Read(const std::string& name);
  // The first `limit` keys in any of `ranges` whose names follow `after`.
  absl::StatusOr<std::vector<StoredKey>> List(std::vector<NameRange> ranges,
                                              std::string after, size_t limit);

  // ALREADY_EXISTS if the name is taken.
  absl::StatusOr<KeyPtr> Create(const std::string& name,
                                const Algorithm& algorithm,
                                const KeyPair& pair);
  // ABORTED unless `expected_version` is the current one, or 0.
  absl::StatusOr<KeyPtr> Rotate(const std::string& name,
                                uint32_t expected_version, const KeyPair& pair);
  absl::StatusOr<Changed> ChangeState(const std::string& name, uint32_t number,
                                      Change change);
  absl::StatusOr<MasterKeyChange> ChangeMasterKey();

  // Those that open every row which `tables` has read so far.
  absl::StatusOr<StoreKeysPtr> ReadStoreKeys(Tables& tables);

  // Calls `body(Tables&, const StoreKeysPtr&)` as Store::Write does.
  template <class Body, class Result = std::invoke_result_t<
                            Body, Tables&, const StoreKeysPtr&>>
  Result Write(Body body) {
    return store_.Write([&](Tables& tables) -> Result {
      ISOSIGN_RETURN_IF_ERROR(CheckSchemaIsOurs(tables));
      ISOSIGN_ASSIGN_OR_RETURN(const StoreKeysPtr keys, ReadStoreKeys(tables));
      return body(tables, keys);
    });
  }

  // The time of a destruction that is scheduled now.
  absl::Time NextDestroyTime() const;

 private:
  Vault(std::vector<std::unique_ptr<Database>> connections,
        VaultOptions options)
      : store_(std::move(connections)), options_(std::move(options)) {}

  static absl::Status CheckSchemaIsOurs(Tables& tables);
  // Reads the master key file only if `sealed` is not what it was last time.
  absl::StatusOr<StoreKeysPtr> Unlock(const Bytes& sealed);
  absl::Status Prepare(Tables& tables);

  Store store_;
  const VaultOptions options_;
  std::mutex mutex_;
  StoreKeysPtr store_keys_;  // Guarded by mutex_.
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_VAULT_H_
