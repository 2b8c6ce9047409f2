#include "server/keystore/open.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/folder.h"
#include "server/keystore/postgres.h"
#include "server/keystore/sqlite.h"

namespace isosign::server {
namespace {

std::string SqlitePath(const Options& options) {
  return options.data_dir + "/keys.db";
}

absl::StatusOr<std::unique_ptr<Vault>> Connect(const Options& options,
                                               std::string master_key_file) {
  std::vector<std::unique_ptr<Database>> connections;
  if (options.database.empty()) {
    ISOSIGN_ASSIGN_OR_RETURN(connections.emplace_back(),
                             OpenSqlite(SqlitePath(options)));
  } else {
    // The watch and the reaper never wait for a call's connection.
    while (connections.size() < StorageThreads(options) + 2) {
      ISOSIGN_ASSIGN_OR_RETURN(connections.emplace_back(),
                               OpenPostgres(options.database));
    }
  }
  return Vault::Open(std::move(connections),
                     {std::move(master_key_file),
                      absl::Seconds(options.destroy_delay.count())});
}

}  // namespace

size_t StorageThreads(const Options& options) {
  return options.database.empty() ? 1 : 3;
}

absl::StatusOr<std::unique_ptr<Vault>> OpenVault(const Options& options) {
  const bool local = options.database.empty();
  const bool own_key = options.master_key_file.empty();
  if (local || own_key) {
    ISOSIGN_RETURN_IF_ERROR(MakePrivateFolder(options.data_dir, "--data-dir"));
  }
  absl::StatusOr<std::unique_ptr<Vault>> vault =
      Connect(options, own_key ? options.data_dir + "/master.key"
                               : options.master_key_file);
  if (vault.ok()) return vault;
  return absl::Status(
      vault.status().code(),
      absl::StrCat("cannot use the key store ",
                   local ? SqlitePath(options) : "in PostgreSQL (--database)",
                   ": ", vault.status().message()));
}

}  // namespace isosign::server
