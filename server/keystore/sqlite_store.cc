#include "server/keystore/sqlite_store.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/descriptor.h"
#include "server/keystore/sqlite.h"

namespace isosign::server {
namespace {

constexpr int64_t kApplicationId = 0x69736f73;  // "isos"

// Entry n leads from schema version n to n + 1. Add to the end; never edit.
constexpr const char* kMigrations[] = {
    R"sql(
      CREATE TABLE master_key (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        check_value BLOB NOT NULL
      ) STRICT;
      CREATE TABLE keys (
        name TEXT PRIMARY KEY,
        algorithm TEXT NOT NULL,
        current_version INTEGER NOT NULL,
        created_us INTEGER NOT NULL
      ) STRICT, WITHOUT ROWID;
      CREATE TABLE key_versions (
        name TEXT NOT NULL REFERENCES keys,
        version INTEGER NOT NULL,
        public_key BLOB NOT NULL,
        sealed_private_key BLOB NOT NULL,
        created_us INTEGER NOT NULL,
        PRIMARY KEY (name, version)
      ) STRICT;
    )sql",
};
constexpr int64_t kSchemaVersion = std::ssize(kMigrations);

// These last as long as the connection, and write nothing. EXTRA also syncs the
// folder, without which a power cut could undo a commit.
constexpr char kSettings[] =
    "PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON;"
    "PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF;";

StoredKey KeyOf(const SqliteRow& row) {
  return {.name = row.Text(0),
          .algorithm = row.Text(1),
          .current_version = static_cast<uint32_t>(row.Integer(2)),
          .created = absl::FromUnixMicros(row.Integer(3))};
}

absl::StatusOr<int64_t> ReadNumber(Sqlite& database, const char* sql) {
  int64_t number = 0;
  ISOSIGN_RETURN_IF_ERROR(
      database
          .Run(sql, {}, [&](const SqliteRow& row) { number = row.Integer(0); })
          .status());
  return number;
}

absl::StatusOr<int64_t> ReadSchemaVersion(Sqlite& database) {
  ISOSIGN_ASSIGN_OR_RETURN(const int64_t owner,
                           ReadNumber(database, "PRAGMA application_id"));
  ISOSIGN_ASSIGN_OR_RETURN(const int64_t version,
                           ReadNumber(database, "PRAGMA user_version"));
  ISOSIGN_ASSIGN_OR_RETURN(
      const int64_t tables,
      ReadNumber(database, "SELECT count(*) FROM sqlite_schema"));
  if (owner == 0 && version == 0 && tables == 0) return 0;
  if (owner != kApplicationId || version < 1) {
    return absl::FailedPreconditionError("it is not an isosign key store");
  }
  if (version > kSchemaVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it is from a newer release: its schema version is ", version,
        ", and this server knows up to ", kSchemaVersion));
  }
  return version;
}

class SqliteStore final : public Store {
 public:
  SqliteStore(Descriptor lock, Sqlite database, int64_t schema_version)
      : lock_(std::move(lock)),
        database_(std::move(database)),
        schema_version_(schema_version) {}

  absl::StatusOr<std::optional<Bytes>> ReadMasterKeyCheck() override {
    std::optional<Bytes> check;
    if (schema_version_ == 0) return check;
    ISOSIGN_ASSIGN_OR_RETURN(
        const size_t rows,
        database_.Run("SELECT check_value FROM master_key", {},
                      [&](const SqliteRow& row) { check = row.Blob(0); }));
    if (rows != 1) {
      return absl::DataLossError(
          "the key store is damaged: it has lost the check of its master key");
    }
    return check;
  }

  absl::Status Upgrade(ByteView master_key_check) override {
    if (schema_version_ == kSchemaVersion) return absl::OkStatus();
    ISOSIGN_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
      for (int64_t from = schema_version_; from < kSchemaVersion; ++from) {
        ISOSIGN_RETURN_IF_ERROR(database_.RunScript(kMigrations[from]));
      }
      ISOSIGN_RETURN_IF_ERROR(database_.RunScript(
          absl::StrCat("PRAGMA application_id = ", kApplicationId,
                       "; PRAGMA user_version = ", kSchemaVersion)));
      return database_
          .Run("INSERT INTO master_key VALUES (1, ?) ON CONFLICT DO NOTHING",
               {master_key_check})
          .status();
    }));
    schema_version_ = kSchemaVersion;
    return absl::OkStatus();
  }

  absl::Status Create(const std::string& name, const std::string& algorithm,
                      const StoredVersion& first) override {
    return database_.Write([&]() -> absl::Status {
      ISOSIGN_ASSIGN_OR_RETURN(
          const size_t added,
          database_.Run("INSERT INTO keys VALUES (?, ?, ?, ?) "
                        "ON CONFLICT DO NOTHING RETURNING 1",
                        {name, algorithm, int64_t{first.number},
                         absl::ToUnixMicros(first.created)}));
      if (added == 0) {
        return absl::AlreadyExistsError(
            absl::StrCat("a key named '", name, "' already exists"));
      }
      return InsertVersion(name, first);
    });
  }

  absl::Status AddVersion(const std::string& name,
                          const StoredVersion& next) override {
    return database_.Write([&]() -> absl::Status {
      ISOSIGN_ASSIGN_OR_RETURN(
          const size_t changed,
          database_.Run("UPDATE keys SET current_version = ?2 WHERE name = ?1 "
                        "AND current_version = ?2 - 1 RETURNING 1",
                        {name, int64_t{next.number}}));
      if (changed == 0) {
        return absl::AbortedError(absl::StrCat("the current version of '", name,
                                               "' is not ", next.number - 1));
      }
      return InsertVersion(name, next);
    });
  }

  absl::StatusOr<StoredKeyWithVersions> Get(const std::string& name) override {
    StoredKeyWithVersions key;
    const auto add = [&](const SqliteRow& row) {
      static_cast<StoredKey&>(key) = KeyOf(row);
      key.versions.push_back({.number = static_cast<uint32_t>(row.Integer(4)),
                              .public_key = row.Blob(5),
                              .sealed_private_key = row.Blob(6),
                              .created = absl::FromUnixMicros(row.Integer(7))});
    };
    // A key that has lost every version comes back with a version 0: it is
    // damaged, not missing.
    ISOSIGN_ASSIGN_OR_RETURN(
        const size_t rows,
        database_.Run(
            "SELECT name, algorithm, current_version, keys.created_us, version,"
            " public_key, sealed_private_key, key_versions.created_us "
            "FROM keys LEFT JOIN key_versions USING (name) "
            "WHERE name = ? ORDER BY version",
            {name}, add));
    if (rows == 0) {
      return absl::NotFoundError(
          absl::StrCat("there is no key named '", name, "'"));
    }
    return key;
  }

  absl::StatusOr<std::vector<StoredKey>> List(const std::string& after,
                                              size_t limit) override {
    std::vector<StoredKey> keys;
    ISOSIGN_RETURN_IF_ERROR(
        database_
            .Run("SELECT name, algorithm, current_version, created_us "
                 "FROM keys WHERE name > ? ORDER BY name LIMIT ?",
                 {after, static_cast<int64_t>(limit)},
                 [&](const SqliteRow& row) { keys.push_back(KeyOf(row)); })
            .status());
    return keys;
  }

 private:
  absl::Status InsertVersion(const std::string& name,
                             const StoredVersion& version) {
    return database_
        .Run(
            "INSERT INTO key_versions (name, version, public_key, "
            "sealed_private_key, created_us) VALUES (?, ?, ?, ?, ?)",
            {name, int64_t{version.number}, version.public_key,
             version.sealed_private_key, absl::ToUnixMicros(version.created)})
        .status();
  }

  // Closed after the database: closing it would drop SQLite's own locks.
  Descriptor lock_;
  Sqlite database_;
  int64_t schema_version_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(
    const std::string& path) {
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) return absl::ErrnoToStatus(errno, "cannot open it");
  // A second server would keep serving from its cache after a rotation here.
  if (flock(*lock, LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK
               ? absl::FailedPreconditionError("it is in use by another server")
               : absl::ErrnoToStatus(errno, "cannot lock it");
  }
  ISOSIGN_ASSIGN_OR_RETURN(Sqlite database, Sqlite::Open(path));
  ISOSIGN_ASSIGN_OR_RETURN(const int64_t version, ReadSchemaVersion(database));
  ISOSIGN_RETURN_IF_ERROR(database.RunScript(kSettings));
  return std::make_unique<SqliteStore>(std::move(lock), std::move(database),
                                       version);
}

}  // namespace isosign::server
