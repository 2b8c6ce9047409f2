// Implements Database for one SQLite file, which only one server may use.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_

#include <memory>
#include <string>

#include "server/keystore/sql/database.h"

namespace isosign::server {

// Opens the file. If it is missing and `may_create` is set, it is created with
// mode 0600. Fails with FAILED_PRECONDITION if another server has it open.
absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path,
                                                     bool may_create = true);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_SQLITE_H_
