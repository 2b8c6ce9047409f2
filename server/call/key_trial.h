// Finds out whether private keys from outside work, before they are stored.

#ifndef ISOSIGN_SERVER_CALL_KEY_TRIAL_H_
#define ISOSIGN_SERVER_CALL_KEY_TRIAL_H_

#include <map>
#include <string>
#include <vector>

#include "server/async/scope.h"
#include "server/keystore/sealing/restore.h"

namespace isosign::server {

// Maps the name of each key with a private key that does not belong to its
// public key to the reason. A key of an algorithm that this server cannot run
// is not tried. `keys` must outlive the result.
Async<std::map<std::string, std::string>> FindBrokenKeys(
    Scope& scope, const std::vector<IncomingKey>& keys);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_KEY_TRIAL_H_
