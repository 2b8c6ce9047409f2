#include "server/open_store.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/text_file.h"
#include "server/base/folder.h"
#include "server/keystore/sql/postgres.h"
#include "server/keystore/sql/sqlite.h"

namespace isosign::server {
namespace {

std::string SqlitePath(const Options& options) {
  return options.data_dir + "/keys.db";
}

absl::StatusOr<std::unique_ptr<SealedStore>> Connect(
    const Options& options, SealedStoreOptions settings) {
  // This waits for a pipe, which is not to be done inside a transaction.
  const absl::Status key = ReadTextFile(settings.master_key_file).status();
  if (!absl::IsNotFound(key)) ISOSIGN_RETURN_IF_ERROR(key);

  std::vector<std::unique_ptr<Database>> connections;
  if (options.database.empty()) {
    ISOSIGN_ASSIGN_OR_RETURN(
        connections.emplace_back(),
        OpenSqlite(SqlitePath(options), settings.may_create));
  } else {
    // One is for the writing thread, and two are for the server's own checks.
    ISOSIGN_ASSIGN_OR_RETURN(
        connections,
        OpenPostgres(options.database, ReadingThreads(options) + 3));
  }
  return SealedStore::Open(std::move(connections), std::move(settings));
}

}  // namespace

size_t ReadingThreads(const Options& options) {
  return options.database.empty() ? 1 : 2;
}

absl::StatusOr<std::unique_ptr<SealedStore>> OpenSealedStore(
    const Options& options, OnWarning on_warning) {
  const bool local = options.database.empty();
  const bool own_key = options.master_key_file.empty();
  if ((local || own_key) && !options.no_create) {
    ISOSIGN_RETURN_IF_ERROR(MakePrivateFolder(options.data_dir, "--data-dir"));
  }
  absl::StatusOr<std::unique_ptr<SealedStore>> store = Connect(
      options, {.master_key_file = own_key ? options.data_dir + "/master.key"
                                           : options.master_key_file,
                .destroy_delay = absl::Seconds(options.destroy_delay.count()),
                .may_create = !options.no_create,
                .on_warning = std::move(on_warning)});
  if (store.ok()) return store;
  return absl::Status(
      store.status().code(),
      absl::StrCat("cannot use the key store ",
                   local ? SqlitePath(options) : "in PostgreSQL (--database)",
                   ": ", store.status().message()));
}

}  // namespace isosign::server
