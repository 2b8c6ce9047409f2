// As much of SQLite as the store needs. Values reach it only as parameters.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQLITE_H_
#define ISOSIGN_SERVER_KEYSTORE_SQLITE_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <variant>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"

struct sqlite3;
struct sqlite3_stmt;

namespace isosign::server {

class SqliteRow {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const;
  Bytes Blob(int column) const;
  std::string Text(int column) const { return ToString(Blob(column)); }

 private:
  sqlite3_stmt* statement_;
};

class Sqlite {
 public:
  using Parameters =
      std::initializer_list<std::variant<int64_t, std::string, ByteView>>;

  // The file must exist.
  static absl::StatusOr<Sqlite> Open(const std::string& path);

  Sqlite(Sqlite&& other) noexcept
      : database_(std::exchange(other.database_, nullptr)) {}
  ~Sqlite();

  // Any number of statements, with no parameters.
  absl::Status RunScript(const std::string& sql);
  // One statement. Gives the number of rows that it returned.
  absl::StatusOr<size_t> Run(
      const char* sql, Parameters parameters,
      const std::function<void(const SqliteRow&)>& on_row = nullptr);

  // Commits what `body` wrote if it succeeds, and otherwise none of it.
  absl::Status Write(const std::function<absl::Status()>& body);

 private:
  explicit Sqlite(sqlite3* database) : database_(database) {}
  absl::Status LastError() const;

  sqlite3* database_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQLITE_H_
