// Declares the `isosign store` commands, which act on the whole key store.

#ifndef ISOSIGN_CLIENT_CLI_STORE_H_
#define ISOSIGN_CLIENT_CLI_STORE_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

struct BackupFileOptions {
  // The path of the backup to write or to read.
  std::string file;
};

// Writes every key, sealed under the master key, to a file.
absl::StatusOr<Report> BackUp(const GlobalOptions& global,
                              const BackupFileOptions& options);

// Adds to the store whatever a backup has and the store lacks.
absl::StatusOr<Report> Restore(const GlobalOptions& global,
                               const BackupFileOptions& options);

struct MasterKeyOptions {
  // Whether to go ahead when the server's file lacks the store's present key.
  bool old_key_lost = false;
};

// Puts the store under the first key in the server's master key file.
absl::StatusOr<Report> ChangeMasterKey(const GlobalOptions& global,
                                       const MasterKeyOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_STORE_H_
