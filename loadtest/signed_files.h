// Reads signatures that were made elsewhere. A run asks the server to verify
// them under the public keys that come with them.

#ifndef ISOSIGN_LOADTEST_SIGNED_FILES_H_
#define ISOSIGN_LOADTEST_SIGNED_FILES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/engine/engine.h"
#include "loadtest/call.h"
#include "loadtest/options.h"

namespace isosign::load {

// Returns a target for each FILE.sig in --signed-files, in the order of their
// names. FILE is the message, and FILE.pub the public key. Each signature is
// verified here first, so that the server is not blamed for a wrong file.
absl::StatusOr<std::vector<Target>> ReadSignedFiles(const Options& options,
                                                    batch::Engine& engine);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_SIGNED_FILES_H_
