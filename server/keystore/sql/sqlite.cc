#include "server/keystore/sql/sqlite.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/descriptor.h"
#include "core/base/openssl.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

constexpr int64_t kApplicationId = 0x69736f73;  // "isos"

// How long to wait for another program, such as the sqlite3 shell, to let go.
constexpr int kBusyMilliseconds = 2000;

// These last as long as the connection, and write nothing. EXTRA also syncs the
// folder, without which a power cut could undo a commit. With secure_delete, no
// free page keeps a destroyed key.
constexpr char kSettings[] =
    "PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON;"
    "PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF;";

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(int64_t number) const {
    return sqlite3_bind_int64(statement, index, number);
  }
  int operator()(const std::string& text) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(ByteView blob) const {
    return sqlite3_bind_blob64(statement, index, blob.data(), blob.size(),
                               SQLITE_STATIC);
  }
};

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }
  Bytes Blob(int column) const override {
    const auto* data =
        static_cast<const uint8_t*>(sqlite3_column_blob(statement_, column));
    return {data, data + sqlite3_column_bytes(statement_, column)};
  }

 private:
  sqlite3_stmt* statement_;
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(Descriptor lock) : lock_(std::move(lock)) {}

  absl::Status Open(const std::string& path) {
    sqlite3* handle = nullptr;
    const int code =
        sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
    handle_.reset(handle);
    if (code != SQLITE_OK) return LastError();
    sqlite3_busy_timeout(handle, kBusyMilliseconds);
    return RunScript(kSettings);
  }

  Dialect dialect() const override {
    return {"TEXT", "INTEGER", "BLOB", "STRICT"};
  }

  absl::Status Run(const char* sql, const Parameters& parameters,
                   const OnRow& on_row) override {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr) !=
        SQLITE_OK) {
      return LastError();
    }
    const Owned<sqlite3_stmt, sqlite3_finalize> owner(statement);
    int number = 0;
    for (const auto& parameter : parameters) {
      // To SQLite "$2" is a name, and is numbered by where it first stands.
      const int index = sqlite3_bind_parameter_index(
          statement, absl::StrCat("$", ++number).c_str());
      if (std::visit(Binder{statement, index}, parameter) != SQLITE_OK) {
        return LastError();
      }
    }
    while (true) {
      const int code = sqlite3_step(statement);
      if (code == SQLITE_DONE) return absl::OkStatus();
      if (code != SQLITE_ROW) return LastError();
      if (on_row) on_row(SqliteRow(statement));
    }
  }

  absl::Status RunScript(const std::string& sql) override {
    const int code =
        sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr);
    return code == SQLITE_OK ? absl::OkStatus() : LastError();
  }

  absl::Status BeginWrite() override { return RunScript("BEGIN IMMEDIATE"); }

  // This fails only where SQLite has rolled back by itself.
  void RollBack() override { RunScript("ROLLBACK").IgnoreError(); }

  absl::StatusOr<int64_t> ReadSchemaVersion() override {
    ISOSIGN_ASSIGN_OR_RETURN(const int64_t owner,
                             ReadNumber("PRAGMA application_id"));
    ISOSIGN_ASSIGN_OR_RETURN(const int64_t version,
                             ReadNumber("PRAGMA user_version"));
    if (owner == kApplicationId && version > 0) return version;
    ISOSIGN_ASSIGN_OR_RETURN(const int64_t tables,
                             ReadNumber("SELECT count(*) FROM sqlite_schema"));
    if (owner == 0 && version == 0 && tables == 0) return 0;
    return absl::FailedPreconditionError("it is not an isosign key store");
  }

  absl::Status WriteSchemaVersion(int64_t version) override {
    return RunScript(absl::StrCat("PRAGMA application_id = ", kApplicationId,
                                  "; PRAGMA user_version = ", version));
  }

  absl::Status CheckInPlace() override {
    int moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved == 0) return absl::OkStatus();
    return absl::DataLossError(
        "the store's file has been deleted, moved or replaced; this server "
        "still has the old one open, so take a backup before it stops");
  }

 private:
  absl::Status LastError() const {
    const int code = sqlite3_errcode(handle_.get());
    const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
                         code == SQLITE_CONSTRAINT;
    return (damaged ? StoreDamaged
                    : StoreFailed)(sqlite3_errmsg(handle_.get()));
  }

  // Closed after the database: closing it would drop SQLite's own locks.
  Descriptor lock_;
  Owned<sqlite3, sqlite3_close> handle_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path,
                                                     bool may_create) {
  Descriptor lock(open(path.c_str(),
                       O_RDWR | O_CLOEXEC | (may_create ? O_CREAT : 0), 0600));
  if (!lock && errno == ENOENT && !may_create) return CreationForbidden();
  if (!lock) return absl::ErrnoToStatus(errno, "cannot open it");
  // A second server would keep serving from its cache after a change here.
  if (flock(*lock, LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK
               ? absl::FailedPreconditionError("it is in use by another server")
               : absl::ErrnoToStatus(errno, "cannot lock it");
  }
  auto database = std::make_unique<Sqlite>(std::move(lock));
  ISOSIGN_RETURN_IF_ERROR(database->Open(path));
  return database;
}

}  // namespace isosign::server
