// Defines the store's tables, and the numbered migrations that create them.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_SCHEMA_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_SCHEMA_H_

#include "server/keystore/sql/database.h"

namespace isosign::server {

enum class Schema { kNone, kOlder, kCurrent };

// Compares the database's schema with ours, without writing anything. Fails
// with FAILED_PRECONDITION for a store from a newer release.
absl::StatusOr<Schema> CheckSchema(Database& database);

// Runs the migrations that are due, in the caller's transaction.
absl::Status Migrate(Database& database);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_SCHEMA_H_
