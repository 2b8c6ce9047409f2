// Holds the SQL statements of the key store, which are the same for SQLite and
// PostgreSQL.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_TABLES_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_TABLES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/keystore/sql/database.h"
#include "server/keystore/sql/records.h"

namespace isosign::server {

// The one row of the table `store`.
struct StoreHeader {
  Bytes sealed_store_keys;
  int64_t revision = 0;
};

struct RowCounts {
  int64_t keys = 0;
  int64_t versions = 0;
};

// Reads and writes the tables through one connection. Besides the errors named
// here, each method may return those of Database.
class Tables {
 public:
  explicit Tables(Database& database) : database_(database) {}

  Database& database() { return database_; }

  absl::StatusOr<StoreHeader> ReadHeader();
  // Reads a key and its versions. Fails with NOT_FOUND if there is none.
  absl::StatusOr<StoredKeyWithVersions> ReadKey(const std::string& name);
  // Reads several keys in one statement, and returns them by name. A key that
  // is
  // missing or has no versions is left out. `names` must not be empty.
  absl::StatusOr<std::map<std::string, StoredKeyWithVersions>> ReadKeys(
      std::span<const std::string> names);
  // Returns the first `limit` keys in `range` whose names sort after `after`.
  absl::StatusOr<std::vector<StoredKey>> ListKeys(const NameRange& range,
                                                  const std::string& after,
                                                  size_t limit);
  // Returns the names and numbers of the versions whose destruction is due at
  // `now`.
  absl::StatusOr<std::vector<std::pair<std::string, uint32_t>>> ListDue(
      absl::Time now);
  absl::StatusOr<RowCounts> CountRows();

  // These add a row, or replace it.
  absl::Status PutStoreKeys(ByteView sealed);
  absl::Status PutKey(const StoredKey& key);
  absl::Status PutVersion(const std::string& name,
                          const StoredVersion& version);
  // Tells every replica that a key in its cache may have changed.
  absl::Status AdvanceRevision();

 private:
  Database& database_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_TABLES_H_
