// From a server's options to its vault.

#ifndef ISOSIGN_SERVER_KEYSTORE_OPEN_H_
#define ISOSIGN_SERVER_KEYSTORE_OPEN_H_

#include <cstddef>
#include <memory>

#include "server/keystore/vault.h"
#include "server/options.h"

namespace isosign::server {

// How many threads can usefully read the store at once. One more writes to it.
size_t ReadingThreads(const Options& options);

// The error says which store it is about.
absl::StatusOr<std::unique_ptr<Vault>> OpenVault(const Options& options,
                                                 OnWarning on_warning);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_OPEN_H_
