// The store of a single server: one SQLite file.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQLITE_STORE_H_
#define ISOSIGN_SERVER_KEYSTORE_SQLITE_STORE_H_

#include <memory>
#include <string>

#include "server/keystore/store.h"

namespace isosign::server {

// Makes the file, with mode 0600, if there is none. FAILED_PRECONDITION, with
// the file untouched, if it is from a newer release, is some other program's
// database, or is open in another server.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& path);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQLITE_STORE_H_
