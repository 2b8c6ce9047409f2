// Backs up a server's whole store to a file, and restores it.

#ifndef ISOSIGN_CLIENT_BACKUP_H_
#define ISOSIGN_CLIENT_BACKUP_H_

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/backup_file.h"
#include "client/options.h"

namespace isosign {

class Client;

struct BackupOptions {
  // The options for the call that carries each page.
  CallOptions call;
  // Is called with (done, total), counted in keys. A backup's total is unknown,
  // and is given as 0.
  std::function<void(uint64_t, uint64_t)> on_progress;
  // Is called once with each of the server's warnings as it arrives, so even if
  // a later page fails.
  std::function<void(const std::string&)> on_warning;
};

struct BackupSummary {
  uint64_t keys = 0;
  uint64_t versions = 0;
  // Names the one master key that opens the backup.
  std::string master_key_id;
  // The keys that are damaged in the store, and so are not in the backup.
  std::vector<v1::SkippedKey> skipped;
  // The server's reasons why this backup may not be what its taker expects,
  // each once. Keep an older backup if there are any.
  std::vector<std::string> warnings;
};

// Writes a backup of the whole store to `sink`. After an error, what was
// written is not a usable backup. Fails with ABORTED if the master key changes
// meanwhile.
absl::StatusOr<BackupSummary> BackUpStore(const Client& client, ByteSink sink,
                                          const BackupOptions& options = {});

// Restores a backup, and returns the sum of the pages' replies, with each
// warning once. All of `file` is checked before a page is sent, so a stream
// that cannot be read twice is kept in memory. After an error it is safe to
// repeat.
absl::StatusOr<v1::RestoreResponse> RestoreStore(
    const Client& client, std::istream& file,
    const BackupOptions& options = {});

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_BACKUP_H_
