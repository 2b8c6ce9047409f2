// Implements Database for PostgreSQL, through libpq. Several replicas can share
// it.

#ifndef ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_
#define ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "server/keystore/sql/database.h"

namespace isosign::server {

// Returns `count` connections, each of which connects at its first use. A
// statement waits at most 3 s for its answer. Connecting may take 2 s for each
// address and 3 s for the session's settings, besides finding the host. No
// error repeats `connection_string`, which may hold a password.
absl::StatusOr<std::vector<std::unique_ptr<Database>>> OpenPostgres(
    const std::string& connection_string, size_t count);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_SQL_POSTGRES_H_
