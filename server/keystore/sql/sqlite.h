// The database of a single server: one SQLite file.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_

#include <memory>
#include <string>

#include "server/keystore/sql/database.h"

namespace isosign::server {

// Makes the file, with mode 0600, if there is none and `may_create`.
// FAILED_PRECONDITION if it is open in another server.
absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path,
                                                     bool may_create = true);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_
