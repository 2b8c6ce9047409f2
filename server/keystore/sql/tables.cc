#include "server/keystore/sql/tables.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

// A number out of range becomes 0, which no version has.
uint32_t VersionNumber(const Row& row, int column) {
  const int64_t number = row.Integer(column);
  return std::in_range<uint32_t>(number) ? number : 0;
}

StoredKey KeyOf(const Row& row) {
  return {.name = row.Text(0),
          .algorithm = row.Text(1),
          .current_version = VersionNumber(row, 2),
          .created = absl::FromUnixMicros(row.Integer(3))};
}

// Adds one row of the join of `keys` and `key_versions` to `key`.
void AddRow(const Row& row, StoredKeyWithVersions& key) {
  static_cast<StoredKey&>(key) = KeyOf(row);
  key.versions.push_back(
      {.number = VersionNumber(row, 4),
       .public_key = row.Blob(5),
       .sealed_private_key = row.Blob(6),
       .created = absl::FromUnixMicros(row.Integer(7)),
       .state = static_cast<VersionState>(row.Integer(8)),
       .destroy_time = absl::FromUnixMicros(row.Integer(9))});
}

}  // namespace

absl::StatusOr<StoreHeader> Tables::ReadHeader() {
  std::optional<StoreHeader> header;
  ISOSIGN_RETURN_IF_ERROR(database_.Run(
      "SELECT sealed_store_keys, revision FROM store", {},
      [&](const Row& row) { header = {row.Blob(0), row.Integer(1)}; }));
  if (!header) return StoreDamaged("it has lost its store keys");
  return *std::move(header);
}

absl::StatusOr<StoredKeyWithVersions> Tables::ReadKey(const std::string& name) {
  StoredKeyWithVersions key;
  const auto add = [&](const Row& row) { AddRow(row, key); };
  // A key that has lost every version comes back with a version 0: it is
  // damaged, not missing. So is one that has lost its own row.
  ISOSIGN_RETURN_IF_ERROR(database_.Run(
      "SELECT name, algorithm, current_version, keys.created_us, version,"
      " public_key, sealed_private_key, key_versions.created_us, state,"
      " destroy_us "
      "FROM keys LEFT JOIN key_versions USING (name) "
      "WHERE name = $1 "
      "UNION ALL SELECT name, '', 0, 0, version, public_key,"
      " sealed_private_key, created_us, state, destroy_us FROM key_versions "
      "WHERE name = $1 AND NOT EXISTS (SELECT 1 FROM keys WHERE name = $1) "
      "ORDER BY version",
      {name}, add));
  if (key.versions.empty()) {
    return absl::NotFoundError(
        absl::StrCat("there is no key named '", name, "'"));
  }
  return key;
}

absl::StatusOr<std::map<std::string, StoredKeyWithVersions>> Tables::ReadKeys(
    std::span<const std::string> names) {
  std::string sql =
      "SELECT name, algorithm, current_version, keys.created_us, version,"
      " public_key, sealed_private_key, key_versions.created_us, state,"
      " destroy_us "
      "FROM keys JOIN key_versions USING (name) WHERE name IN ($1";
  for (size_t i = 2; i <= names.size(); ++i) absl::StrAppend(&sql, ", $", i);
  sql += ") ORDER BY name, version";
  std::map<std::string, StoredKeyWithVersions> keys;
  ISOSIGN_RETURN_IF_ERROR(database_.Run(
      sql.c_str(), Database::Parameters(names.begin(), names.end()),
      [&](const Row& row) { AddRow(row, keys[row.Text(0)]); }));
  return keys;
}

absl::StatusOr<std::vector<StoredKey>> Tables::ListKeys(
    const NameRange& range, const std::string& after, size_t limit) {
  std::vector<StoredKey> keys;
  // SQLite would start its search at only one of two lower bounds.
  ISOSIGN_RETURN_IF_ERROR(database_.Run(
      "SELECT name, algorithm, current_version, created_us FROM keys "
      "WHERE name BETWEEN $1 AND $2 AND name <> $3 ORDER BY name LIMIT $4",
      {std::max(range.first, after), range.last, after,
       static_cast<int64_t>(limit)},
      [&](const Row& row) { keys.push_back(KeyOf(row)); }));
  return keys;
}

absl::StatusOr<std::vector<std::pair<std::string, uint32_t>>> Tables::ListDue(
    absl::Time now) {
  std::vector<std::pair<std::string, uint32_t>> due;
  ISOSIGN_RETURN_IF_ERROR(
      database_.Run("SELECT name, version FROM key_versions "
                    "WHERE state = 3 AND destroy_us <= $1",
                    {absl::ToUnixMicros(now)}, [&](const Row& row) {
                      due.emplace_back(row.Text(0), VersionNumber(row, 1));
                    }));
  return due;
}

absl::StatusOr<RowCounts> Tables::CountRows() {
  RowCounts counts;
  ISOSIGN_RETURN_IF_ERROR(database_.Run(
      "SELECT (SELECT count(*) FROM keys), (SELECT count(*) FROM key_versions)",
      {}, [&](const Row& row) { counts = {row.Integer(0), row.Integer(1)}; }));
  return counts;
}

absl::Status Tables::PutStoreKeys(ByteView sealed) {
  return database_.Run(
      "INSERT INTO store VALUES (1, $1, 0) "
      "ON CONFLICT (id) DO UPDATE SET sealed_store_keys = $1",
      {sealed}, nullptr);
}

absl::Status Tables::PutKey(const StoredKey& key) {
  return database_.Run(
      "INSERT INTO keys VALUES ($1, $2, $3, $4) ON CONFLICT (name) DO UPDATE "
      "SET algorithm = $2, current_version = $3, created_us = $4",
      {key.name, key.algorithm, int64_t{key.current_version},
       absl::ToUnixMicros(key.created)},
      nullptr);
}

absl::Status Tables::PutVersion(const std::string& name,
                                const StoredVersion& version) {
  return database_.Run(
      "INSERT INTO key_versions VALUES ($1, $2, $3, $4, $5, $6, $7) "
      "ON CONFLICT (name, version) DO UPDATE SET public_key = $3,"
      " sealed_private_key = $4, created_us = $5, state = $6, destroy_us = $7",
      {name, int64_t{version.number}, version.public_key,
       version.sealed_private_key, absl::ToUnixMicros(version.created),
       static_cast<int64_t>(version.state),
       absl::ToUnixMicros(version.destroy_time)},
      nullptr);
}

absl::Status Tables::AdvanceRevision() {
  return database_.Run("UPDATE store SET revision = revision + 1", {}, nullptr);
}

}  // namespace isosign::server
