// The database of several replicas: PostgreSQL, through libpq.

#ifndef ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_
#define ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_

#include <memory>
#include <string>

#include "server/keystore/database.h"

namespace isosign::server {

// Connects when it is first used, and again after a failure, but never in the
// middle of a transaction. A call waits 3 s at most for its answer. To connect
// takes 2 s for each address and 3 s for the settings, beside finding the host.
// No error repeats `connection_string`, which may hold a password.
absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(
    const std::string& connection_string);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_
