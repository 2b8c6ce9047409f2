// The database of several replicas: PostgreSQL, through libpq.

#ifndef ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_
#define ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_

#include <memory>
#include <string>

#include "server/keystore/database.h"

namespace isosign::server {

// Connects when it is first used, and again after a failure, but never in the
// middle of a transaction. A call takes 5 s at most, beside finding the host's
// address. No error repeats `connection_string`, which may hold a password.
absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(
    const std::string& connection_string);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_POSTGRES_H_
