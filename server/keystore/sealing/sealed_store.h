// Defines the middle layer of the key store. It seals the private keys that go
// into the SqlStore, checks the seals of those that come out, and enforces the
// rules for changing a key.

#ifndef ISOSIGN_SERVER_KEYSTORE_SEALING_SEALED_STORE_H_
#define ISOSIGN_SERVER_KEYSTORE_SEALING_SEALED_STORE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "server/keystore/sealing/destruction_clock.h"
#include "server/keystore/sealing/lifecycle.h"
#include "server/keystore/sql/sql_store.h"

namespace isosign::server {

struct SealedStoreOptions {
  std::string master_key_file;
  absl::Duration destroy_delay;
  // Whether a new store, and a master key for it, may be made.
  bool may_create = true;
  OnWarning on_warning;
};

// What a poll learns. Anything read from the store stays valid while all of
// this is unchanged.
struct StoreState {
  int64_t revision = 0;
  // Another copy of the store may have the same revision, and other keys.
  uint64_t generation = 0;
  Bytes sealed_store_keys;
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

// A store whose master key is known. It is thread-safe, and its methods block.
// Each change is one transaction. Key names must have passed CheckKeyName.
class SealedStore {
 public:
  using StoreKeysPtr = std::shared_ptr<const StoreKeys>;

  // Checks the master key, then runs the migrations that are due. For a new
  // store it makes the master key, if there is none. A failure changes nothing.
  static absl::StatusOr<std::unique_ptr<SealedStore>> Open(
      std::vector<std::unique_ptr<Database>> connections,
      SealedStoreOptions options);

  const SealedStoreOptions& options() const { return options_; }
  SqlStore& sql() { return sql_; }
  DestructionClock& destruction_clock() { return destruction_clock_; }

  // Reads the store's state. Fails with UNAVAILABLE if this server can no
  // longer use the store.
  absl::StatusOr<StoreState> Probe();

  // Returns FAILED_PRECONDITION if the master key file would not open the store
  // at the next start.
  absl::Status CheckMasterKeyFile();
  // Returns DATA_LOSS if the store has been emptied, has lost rows or changes
  // since this server started, or would not be found at the next start. It
  // counts every row.
  absl::Status CheckNothingLost();
  // Returns whether the last such check found no keys, where there had been
  // some.
  bool emptied() const { return emptied_; }

  // Reads a key, and checks its seals.
  absl::StatusOr<KeyPtr> Read(const std::string& name);
  // Returns the names of those of `keys` whose rows are no longer what they
  // were
  // read from. It uses one statement, so `keys` must have from 1 to 999
  // entries.
  absl::StatusOr<std::vector<std::string>> FindOutdated(
      std::span<const KeyPtr> keys);
  // Returns the first `limit` keys in any of `ranges` whose names sort after
  // `after`.
  absl::StatusOr<std::vector<StoredKey>> List(std::vector<NameRange> ranges,
                                              std::string after, size_t limit);

  // Creates a key with one version. Fails with ALREADY_EXISTS if the name is
  // taken.
  absl::StatusOr<KeyPtr> Create(const std::string& name,
                                const Algorithm& algorithm,
                                const KeyPair& pair);
  // Adds a version. Fails with ABORTED unless `expected_version` is the current
  // one or 0.
  absl::StatusOr<KeyPtr> Rotate(const std::string& name,
                                uint32_t expected_version, const KeyPair& pair);
  // Changes the state of a version, as lifecycle.h allows.
  absl::StatusOr<Changed> ChangeState(const std::string& name, uint32_t number,
                                      Change change);
  // Seals the store keys under the first key in the master key file. Unless
  // `old_key_lost` is set, the file must still hold the old key too.
  absl::StatusOr<MasterKeyChange> ChangeMasterKey(bool old_key_lost);

  // Returns store keys that open every row which `tables` has read so far.
  absl::StatusOr<StoreKeysPtr> ReadStoreKeys(Tables& tables);

  // Calls `body(Tables&, const StoreKeysPtr&)` as SqlStore::Write does.
  template <class Body, class Result = std::invoke_result_t<
                            Body, Tables&, const StoreKeysPtr&>>
  Result Write(Body body) {
    return sql_.Write([&](Tables& tables) -> Result {
      ISOSIGN_RETURN_IF_ERROR(CheckSchemaIsOurs(tables));
      ISOSIGN_ASSIGN_OR_RETURN(const StoreKeysPtr keys, ReadStoreKeys(tables));
      return body(tables, keys);
    });
  }

  // Returns the time at which a destruction that is scheduled now will be due.
  absl::Time NextDestroyTime() const;

 private:
  SealedStore(std::vector<std::unique_ptr<Database>> connections,
              SealedStoreOptions options)
      : sql_(std::move(connections)),
        options_(std::move(options)),
        destruction_clock_(options_.destroy_delay, options_.on_warning) {}

  static absl::Status CheckSchemaIsOurs(Tables& tables);
  // Reads the master key file only if `sealed` is not what it was last time.
  absl::StatusOr<StoreKeysPtr> Unlock(const Bytes& sealed);
  absl::Status UnlockStore(Tables& tables);
  // Makes or migrates the store, and returns whether it made one.
  absl::StatusOr<bool> Prepare(Tables& tables);

  // Calls `body` as Write does. It must add one version.
  template <class Body>
  absl::StatusOr<KeyPtr> WriteNewVersion(Body body) {
    const MutexLock lock(count_mutex_);
    absl::StatusOr<KeyPtr> key = Write(body);
    if (key.ok()) {
      ++least_rows_.versions;
      least_rows_.keys += (*key)->versions().size() == 1;
      emptied_ = false;
    }
    return key;
  }

  SqlStore sql_;
  const SealedStoreOptions options_;
  DestructionClock destruction_clock_;
  Mutex mutex_;
  StoreKeysPtr store_keys_ ABSL_GUARDED_BY(mutex_);

  // No row is ever deleted, so the store must have at least as many as were
  // counted, and have been added here since. Nor does its revision ever fall.
  Mutex count_mutex_;
  RowCounts least_rows_ ABSL_GUARDED_BY(count_mutex_);
  std::atomic<int64_t> least_revision_ = 0;
  std::atomic<bool> emptied_ = false;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SEALING_SEALED_STORE_H_
