#include "server/keystore/sealing/sealed_store.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/text_file.h"
#include "server/keystore/sql/schema.h"

namespace isosign::server {
namespace {

// Truncates a time to the precision that the store keeps.
absl::Time InMicroseconds(absl::Time time) {
  return absl::FromUnixMicros(absl::ToUnixMicros(time));
}

// Converts a fault of the whole store to UNAVAILABLE, since it is not the
// caller's fault.
absl::Status AsUnavailable(const absl::Status& cause) {
  if (absl::IsUnavailable(cause)) return cause;
  return absl::UnavailableError(
      absl::StrCat("cannot use the key store: ", cause.message()));
}

absl::StatusOr<KeyPtr> ReadChecked(Tables& tables, const std::string& name,
                                   const SealedStore::StoreKeysPtr& keys) {
  ISOSIGN_ASSIGN_OR_RETURN(StoredKeyWithVersions stored, tables.ReadKey(name));
  return Key::Check(std::move(stored), keys);
}

// Adds the version after the current one.
absl::StatusOr<KeyPtr> AddVersion(Tables& tables, StoredKey key,
                                  const KeyPair& pair,
                                  const SealedStore::StoreKeysPtr& keys) {
  StoredVersion version{.number = ++key.current_version,
                        .public_key = pair.public_key,
                        .created = InMicroseconds(absl::Now())};
  if (version.number == 1) key.created = version.created;
  keys->SealVersion(key, pair.private_key, version);
  ISOSIGN_RETURN_IF_ERROR(tables.PutKey(key));
  ISOSIGN_RETURN_IF_ERROR(tables.PutVersion(key.name, version));
  return ReadChecked(tables, key.name, keys);
}

}  // namespace

absl::StatusOr<std::unique_ptr<SealedStore>> SealedStore::Open(
    std::vector<std::unique_ptr<Database>> connections,
    SealedStoreOptions options) {
  std::unique_ptr<SealedStore> store(
      new SealedStore(std::move(connections), std::move(options)));
  // A store that is up to date is only read, so a server can start while the
  // database takes no writes.
  ISOSIGN_ASSIGN_OR_RETURN(const Schema schema,
                           store->sql_.Read([](Tables& tables) {
                             return CheckSchema(tables.database());
                           }));
  if (schema == Schema::kCurrent) {
    ISOSIGN_RETURN_IF_ERROR(store->sql_.Read(
        [&](Tables& tables) { return store->UnlockStore(tables); }));
    return store;
  }
  if (schema == Schema::kNone && !store->options_.may_create)
    return CreationForbidden();
  // In a transaction, since replicas may start together.
  ISOSIGN_ASSIGN_OR_RETURN(const bool is_new,
                           store->sql_.Write([&](Tables& tables) {
                             return store->Prepare(tables);
                           }));
  if (is_new) {
    store->options_.on_warning(
        Warning::kStoreCreated,
        "there was no key store, or an empty one, so a new one has been made; "
        "--no-create forbids that");
  }
  return store;
}

absl::Status SealedStore::UnlockStore(Tables& tables) {
  ISOSIGN_ASSIGN_OR_RETURN(const StoreHeader header, tables.ReadHeader());
  return Unlock(header.sealed_store_keys).status();
}

absl::StatusOr<bool> SealedStore::Prepare(Tables& tables) {
  ISOSIGN_ASSIGN_OR_RETURN(const Schema schema, CheckSchema(tables.database()));
  if (schema != Schema::kNone) ISOSIGN_RETURN_IF_ERROR(UnlockStore(tables));
  ISOSIGN_RETURN_IF_ERROR(Migrate(tables.database()));
  if (schema != Schema::kNone) return false;

  const std::string& path = options_.master_key_file;
  if (absl::IsNotFound(RereadTextFile(path).status())) {
    ISOSIGN_RETURN_IF_ERROR(CreateMasterKeyFile(path));
    options_.on_warning(
        Warning::kMasterKeyCreated,
        absl::StrCat("a new master key has been made in ", path,
                     "; back it up, since no private key opens without it"));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const MasterKey master, TakeFirstMasterKey(path));
  const auto keys =
      std::make_shared<const StoreKeys>(StoreKeys().RotatedUnder(master));
  ISOSIGN_RETURN_IF_ERROR(tables.PutStoreKeys(keys->sealed()));
  const MutexLock lock(mutex_);
  store_keys_ = keys;
  return true;
}

absl::StatusOr<SealedStore::StoreKeysPtr> SealedStore::Unlock(
    const Bytes& sealed) {
  const MutexLock lock(mutex_);
  if (store_keys_ == nullptr || store_keys_->sealed() != sealed) {
    ISOSIGN_ASSIGN_OR_RETURN(
        StoreKeys keys, StoreKeys::Unlock(sealed, options_.master_key_file));
    store_keys_ = std::make_shared<StoreKeys>(std::move(keys));
  }
  return store_keys_;
}

absl::Status SealedStore::CheckSchemaIsOurs(Tables& tables) {
  const absl::StatusOr<Schema> schema = CheckSchema(tables.database());
  if (!schema.ok()) return AsUnavailable(schema.status());
  if (*schema == Schema::kCurrent) return absl::OkStatus();
  return AsUnavailable(absl::FailedPreconditionError(
      "it has been emptied or replaced by an older one; restart the server"));
}

absl::StatusOr<SealedStore::StoreKeysPtr> SealedStore::ReadStoreKeys(
    Tables& tables) {
  ISOSIGN_ASSIGN_OR_RETURN(const StoreHeader header, tables.ReadHeader());
  absl::StatusOr<StoreKeysPtr> keys = Unlock(header.sealed_store_keys);
  if (!keys.ok()) return AsUnavailable(keys.status());
  return keys;
}

absl::StatusOr<StoreState> SealedStore::Probe() {
  return sql_.Read([&](Tables& tables) -> absl::StatusOr<StoreState> {
    ISOSIGN_RETURN_IF_ERROR(CheckSchemaIsOurs(tables));
    const absl::StatusOr<StoreHeader> header = tables.ReadHeader();
    if (!header.ok()) return AsUnavailable(header.status());
    const absl::Status unlocked = Unlock(header->sealed_store_keys).status();
    if (!unlocked.ok()) return AsUnavailable(unlocked);
    // Only the poller calls this, so nothing writes between the read and the
    // write.
    least_revision_ = std::max(least_revision_.load(), header->revision);
    return StoreState{header->revision, tables.database().generation(),
                      header->sealed_store_keys};
  });
}

absl::Status SealedStore::CheckMasterKeyFile() {
  MutexLock lock(mutex_);
  const StoreKeysPtr keys = store_keys_;
  lock.Unlock();
  return StoreKeys::Unlock(keys->sealed(), options_.master_key_file).status();
}

absl::Status SealedStore::CheckNothingLost() {
  const MutexLock lock(count_mutex_);
  return sql_.Read([&](Tables& tables) {
    count_mutex_.AssertHeld();
    const absl::StatusOr<Schema> schema = CheckSchema(tables.database());
    ISOSIGN_RETURN_IF_ERROR(schema.status());
    if (*schema == Schema::kNone)
      return absl::DataLossError("the key store has been emptied");
    const int64_t least_revision = least_revision_;
    ISOSIGN_ASSIGN_OR_RETURN(const StoreHeader header, tables.ReadHeader());
    ISOSIGN_ASSIGN_OR_RETURN(const RowCounts rows, tables.CountRows());
    emptied_ = (rows.keys == 0 || rows.versions == 0) && least_rows_.keys > 0;
    for (const auto& [what, count] :
         {std::pair("key versions", &RowCounts::versions),
          std::pair("keys", &RowCounts::keys)}) {
      if (rows.*count >= least_rows_.*count) continue;
      return absl::DataLossError(absl::StrCat(
          "the key store has lost ", what, ": it had ", least_rows_.*count,
          ", and now has ", rows.*count, "; restore them from a backup"));
    }
    least_rows_ = rows;
    if (header.revision < least_revision) {
      return absl::DataLossError(absl::StrCat(
          "the key store has gone back in time, and has lost its last ",
          least_revision - header.revision,
          " changes; a version that was disabled may be in use again"));
    }
    return tables.database().CheckInPlace();
  });
}

absl::StatusOr<KeyPtr> SealedStore::Read(const std::string& name) {
  return sql_.Read([&](Tables& tables) -> absl::StatusOr<KeyPtr> {
    ISOSIGN_ASSIGN_OR_RETURN(StoredKeyWithVersions key, tables.ReadKey(name));
    ISOSIGN_ASSIGN_OR_RETURN(StoreKeysPtr keys, ReadStoreKeys(tables));
    return Key::Check(std::move(key), std::move(keys));
  });
}

absl::StatusOr<std::vector<std::string>> SealedStore::FindOutdated(
    std::span<const KeyPtr> keys) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const KeyPtr& key : keys) names.push_back(key->record().name);
  ISOSIGN_ASSIGN_OR_RETURN(const auto rows, sql_.Read([&](Tables& tables) {
    return tables.ReadKeys(names);
  }));
  std::vector<std::string> outdated;
  for (const KeyPtr& key : keys) {
    const auto stored = rows.find(key->record().name);
    if (stored == rows.end() || !key->Matches(stored->second)) {
      outdated.push_back(key->record().name);
    }
  }
  return outdated;
}

absl::StatusOr<std::vector<StoredKey>> SealedStore::List(
    std::vector<NameRange> ranges, std::string after, size_t limit) {
  std::ranges::sort(ranges, {}, &NameRange::first);
  std::vector<StoredKey> keys;
  for (const NameRange& range : ranges) {
    if (keys.size() == limit) break;
    if (range.last <= after) continue;
    ISOSIGN_ASSIGN_OR_RETURN(
        const std::vector<StoredKey> more, sql_.Read([&](Tables& tables) {
          return tables.ListKeys(range, after, limit - keys.size());
        }));
    keys.insert(keys.end(), more.begin(), more.end());
    after = range.last;  // Ranges may overlap.
  }
  return keys;
}

absl::StatusOr<KeyPtr> SealedStore::Create(const std::string& name,
                                           const Algorithm& algorithm,
                                           const KeyPair& pair) {
  return WriteNewVersion(
      [&](Tables& tables, const StoreKeysPtr& keys) -> absl::StatusOr<KeyPtr> {
        absl::Status found = tables.ReadKey(name).status();
        if (found.ok()) {
          return absl::AlreadyExistsError(
              absl::StrCat("a key named '", name, "' already exists"));
        }
        if (!absl::IsNotFound(found)) return found;
        // No cache holds that a key is missing, so the revision stays.
        return AddVersion(tables, {name, algorithm.info().name}, pair, keys);
      });
}

absl::StatusOr<KeyPtr> SealedStore::Rotate(const std::string& name,
                                           uint32_t expected_version,
                                           const KeyPair& pair) {
  return WriteNewVersion(
      [&](Tables& tables, const StoreKeysPtr& keys) -> absl::StatusOr<KeyPtr> {
        ISOSIGN_ASSIGN_OR_RETURN(const KeyPtr key,
                                 ReadChecked(tables, name, keys));
        const uint32_t current = key->record().current_version;
        if (expected_version != 0 && expected_version != current) {
          return absl::AbortedError(absl::StrCat("the current version of '",
                                                 name, "' is ", current,
                                                 ", not ", expected_version));
        }
        if (current >= kMaxVersions) {
          return absl::FailedPreconditionError(
              absl::StrCat("the key '", name, "' has reached the limit of ",
                           kMaxVersions, " versions; create another key"));
        }
        ISOSIGN_RETURN_IF_ERROR(tables.AdvanceRevision());
        return AddVersion(tables, key->record(), pair, keys);
      });
}

absl::StatusOr<Changed> SealedStore::ChangeState(const std::string& name,
                                                 uint32_t number,
                                                 Change change) {
  return Write([&](Tables& tables,
                   const StoreKeysPtr& keys) -> absl::StatusOr<Changed> {
    ISOSIGN_ASSIGN_OR_RETURN(KeyPtr key, ReadChecked(tables, name, keys));
    ISOSIGN_ASSIGN_OR_RETURN(const KeyVersion* old, key->FindVersion(number));
    StoredVersion next = static_cast<const StoredVersion&>(*old);
    ISOSIGN_ASSIGN_OR_RETURN(
        next.state,
        NextState(*key, *old, change, destruction_clock_.Horizon()));
    if (next.state == old->state) return Changed{key, /*changed=*/false};

    Secret private_key;
    if (next.state != VersionState::kDestroyed) {
      private_key = key->Unseal(*old).private_key;
      next.destroy_time = next.state == VersionState::kDestroyScheduled
                              ? NextDestroyTime()
                              : absl::UnixEpoch();
    }
    keys->SealVersion(key->record(), private_key, next);
    ISOSIGN_RETURN_IF_ERROR(tables.PutVersion(name, next));
    ISOSIGN_RETURN_IF_ERROR(tables.AdvanceRevision());
    ISOSIGN_ASSIGN_OR_RETURN(key, ReadChecked(tables, name, keys));
    return Changed{key};
  });
}

absl::StatusOr<MasterKeyChange> SealedStore::ChangeMasterKey(
    bool old_key_lost) {
  return Write([&](Tables& tables, const StoreKeysPtr& keys)
                   -> absl::StatusOr<MasterKeyChange> {
    const std::string& path = options_.master_key_file;
    // The old key too must be in the file, for a crash before the commit.
    if (!old_key_lost) {
      ISOSIGN_RETURN_IF_ERROR(StoreKeys::Unlock(keys->sealed(), path).status());
    }
    ISOSIGN_ASSIGN_OR_RETURN(const MasterKey master, TakeFirstMasterKey(path));
    const std::string id = Hex(master.id);
    if (id == keys->master_key_id()) {
      return MasterKeyChange{id, /*changed=*/false};
    }
    ISOSIGN_RETURN_IF_ERROR(
        tables.PutStoreKeys(keys->RotatedUnder(master).sealed()));
    return MasterKeyChange{id};
  });
}

absl::Time SealedStore::NextDestroyTime() const {
  return InMicroseconds(absl::Now() + options_.destroy_delay);
}

}  // namespace isosign::server
