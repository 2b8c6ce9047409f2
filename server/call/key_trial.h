// Finds out whether private keys from outside work, before they are stored.

#ifndef ISOSIGN_SERVER_CALL_KEY_TRIAL_H_
#define ISOSIGN_SERVER_CALL_KEY_TRIAL_H_

#include <map>
#include <string>
#include <vector>

#include "server/async/scope.h"
#include "server/keystore/sealing/restore.h"

namespace isosign::server {

// Tries each key on the engine. Returns the names of those whose private key
// does not match the public key, each with the reason. A key whose algorithm
// this server cannot run is not tried. `keys` must outlive the operation.
Async<std::map<std::string, std::string>> FindBrokenKeys(
    Scope& scope, const std::vector<IncomingKey>& keys);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_CALL_KEY_TRIAL_H_
