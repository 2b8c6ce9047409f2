// From a server's options to its vault.

#ifndef ISOSIGN_SERVER_KEYSTORE_OPEN_H_
#define ISOSIGN_SERVER_KEYSTORE_OPEN_H_

#include <cstddef>
#include <memory>

#include "server/keystore/vault.h"
#include "server/options.h"

namespace isosign::server {

// How many threads can usefully wait for the store at once.
size_t StorageThreads(const Options& options);

// The error says which store it is about.
absl::StatusOr<std::unique_ptr<Vault>> OpenVault(const Options& options);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_OPEN_H_
