#include "server/keystore/open.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/text_file.h"
#include "server/folder.h"
#include "server/keystore/postgres.h"
#include "server/keystore/sqlite.h"

namespace isosign::server {
namespace {

std::string SqlitePath(const Options& options) {
  return options.data_dir + "/keys.db";
}

absl::StatusOr<std::unique_ptr<Vault>> Connect(const Options& options,
                                               VaultOptions vault) {
  // This waits for a pipe, which is not to be done inside a transaction.
  const absl::Status key = ReadTextFile(vault.master_key_file).status();
  if (!absl::IsNotFound(key)) ISOSIGN_RETURN_IF_ERROR(key);

  std::vector<std::unique_ptr<Database>> connections;
  if (options.database.empty()) {
    ISOSIGN_ASSIGN_OR_RETURN(connections.emplace_back(),
                             OpenSqlite(SqlitePath(options), vault.may_create));
  } else {
    // One is for the writing thread, and two are for the server's own checks.
    ISOSIGN_ASSIGN_OR_RETURN(
        connections,
        OpenPostgres(options.database, ReadingThreads(options) + 3));
  }
  return Vault::Open(std::move(connections), std::move(vault));
}

}  // namespace

size_t ReadingThreads(const Options& options) {
  return options.database.empty() ? 1 : 2;
}

absl::StatusOr<std::unique_ptr<Vault>> OpenVault(const Options& options,
                                                 OnWarning on_warning) {
  const bool local = options.database.empty();
  const bool own_key = options.master_key_file.empty();
  if ((local || own_key) && !options.no_create) {
    ISOSIGN_RETURN_IF_ERROR(MakePrivateFolder(options.data_dir, "--data-dir"));
  }
  absl::StatusOr<std::unique_ptr<Vault>> vault = Connect(
      options, {.master_key_file = own_key ? options.data_dir + "/master.key"
                                           : options.master_key_file,
                .destroy_delay = absl::Seconds(options.destroy_delay.count()),
                .may_create = !options.no_create,
                .on_warning = std::move(on_warning)});
  if (vault.ok()) return vault;
  return absl::Status(
      vault.status().code(),
      absl::StrCat("cannot use the key store ",
                   local ? SqlitePath(options) : "in PostgreSQL (--database)",
                   ": ", vault.status().message()));
}

}  // namespace isosign::server
