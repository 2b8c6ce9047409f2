#include "server/keystore/sqlite.h"

#include <sqlite3.h>

#include "core/base/openssl.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

// How long to wait for another program, such as a backup, to let go.
constexpr int kBusyMilliseconds = 2000;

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

}  // namespace

int64_t SqliteRow::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

Bytes SqliteRow::Blob(int column) const {
  const auto* data =
      static_cast<const uint8_t*>(sqlite3_column_blob(statement_, column));
  return {data, data + sqlite3_column_bytes(statement_, column)};
}

absl::StatusOr<Sqlite> Sqlite::Open(const std::string& path) {
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  Sqlite database(handle);
  if (code != SQLITE_OK) return database.LastError();
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  return database;
}

Sqlite::~Sqlite() { sqlite3_close(database_); }

absl::Status Sqlite::LastError() const {
  const int code = sqlite3_errcode(database_);
  const std::string cause = sqlite3_errmsg(database_);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
      code == SQLITE_CONSTRAINT) {
    return absl::DataLossError("the key store is damaged: " + cause);
  }
  return absl::UnavailableError("the key store failed: " + cause);
}

absl::Status Sqlite::RunScript(const std::string& sql) {
  return sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr) ==
                 SQLITE_OK
             ? absl::OkStatus()
             : LastError();
}

absl::StatusOr<size_t> Sqlite::Run(
    const char* sql, Parameters parameters,
    const std::function<void(const SqliteRow&)>& on_row) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_, sql, -1, &statement, nullptr) !=
      SQLITE_OK) {
    return LastError();
  }
  const Owned<sqlite3_stmt, sqlite3_finalize> owner(statement);
  int index = 0;
  for (const auto& parameter : parameters) {
    if (std::visit(Binder{statement, ++index}, parameter) != SQLITE_OK) {
      return LastError();
    }
  }
  for (size_t rows = 0;; ++rows) {
    const int code = sqlite3_step(statement);
    if (code == SQLITE_DONE) return rows;
    if (code != SQLITE_ROW) return LastError();
    if (on_row) on_row(SqliteRow(statement));
  }
}

absl::Status Sqlite::Write(const std::function<absl::Status()>& body) {
  ISOSIGN_RETURN_IF_ERROR(RunScript("BEGIN IMMEDIATE"));
  absl::Status status = body();
  if (status.ok()) status = RunScript("COMMIT");
  // This fails only where SQLite has rolled back by itself.
  if (!status.ok()) RunScript("ROLLBACK").IgnoreError();
  return status;
}

}  // namespace isosign::server
