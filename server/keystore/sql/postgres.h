// The database of several replicas: PostgreSQL, through libpq.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "server/keystore/sql/database.h"

namespace isosign::server {

// Gives `count` connections, each of which is made when it is first used. A
// call waits 3 s at most for its answer. To connect takes 2 s for each address
// and 3 s for the settings, beside finding the host. No error repeats
// `connection_string`, which may hold a password.
absl::StatusOr<std::vector<std::unique_ptr<Database>>> OpenPostgres(
    const std::string& connection_string, size_t count);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_
