#include "server/keystore/sql/schema.h"

#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

// Entry n leads from schema version n to n + 1. Add to the end; never edit.
// The table `store` stays as it is, since it is read before any migration.
constexpr const char* kMigrations[] = {
    R"sql(
      CREATE TABLE store (
        id {integer} PRIMARY KEY CHECK (id = 1),
        sealed_store_keys {blob} NOT NULL,
        revision {integer} NOT NULL
      ) {options};
      CREATE TABLE keys (
        name {text} PRIMARY KEY,
        algorithm {text} NOT NULL,
        current_version {integer} NOT NULL,
        created_us {integer} NOT NULL
      ) {options};
      CREATE TABLE key_versions (
        name {text} NOT NULL REFERENCES keys,
        version {integer} NOT NULL,
        public_key {blob} NOT NULL,
        sealed_private_key {blob} NOT NULL,
        created_us {integer} NOT NULL,
        state {integer} NOT NULL,
        destroy_us {integer} NOT NULL,
        PRIMARY KEY (name, version)
      ) {options};
      CREATE INDEX destructions ON key_versions (destroy_us) WHERE state = 3;
    )sql",
};
constexpr int64_t kSchemaVersion = std::ssize(kMigrations);

}  // namespace

absl::StatusOr<Schema> CheckSchema(Database& database) {
  ISOSIGN_ASSIGN_OR_RETURN(const int64_t version, database.ReadSchemaVersion());
  if (version < 0 || version > kSchemaVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it is from a newer release: its schema version is ", version,
        ", and this server knows up to ", kSchemaVersion));
  }
  if (version == kSchemaVersion) return Schema::kCurrent;
  return version == 0 ? Schema::kNone : Schema::kOlder;
}

absl::Status Migrate(Database& database) {
  const Database::Dialect dialect = database.dialect();
  ISOSIGN_ASSIGN_OR_RETURN(int64_t version, database.ReadSchemaVersion());
  for (; version < kSchemaVersion; ++version) {
    ISOSIGN_RETURN_IF_ERROR(database.RunScript(absl::StrReplaceAll(
        kMigrations[version], {{"{text}", dialect.text},
                               {"{integer}", dialect.integer},
                               {"{blob}", dialect.blob},
                               {"{options}", dialect.table_options}})));
    ISOSIGN_RETURN_IF_ERROR(database.WriteSchemaVersion(version + 1));
  }
  return absl::OkStatus();
}

}  // namespace isosign::server
