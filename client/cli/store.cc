// `isosign store`.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/backup.h"
#include "client/cli/commands.h"
#include "client/cli/files.h"
#include "client/cli/progress.h"
#include "client/client.h"
#include "core/base/status_macros.h"

namespace isosign::cli {
namespace {

BackupOptions Showing(Progress& progress, const char* activity) {
  return {.on_progress = [&progress, activity](uint64_t done, uint64_t total) {
    progress.Show(activity, done, total, "keys");
  }};
}

template <class SkippedKeys>
Report WithSkipped(const SkippedKeys& skipped, Report report) {
  std::vector<Json> items;
  for (const v1::SkippedKey& key : skipped) {
    report.lines.push_back(
        absl::StrCat("SKIPPED: key ", key.name(), ": ", key.reason()));
    items.push_back(
        Json::Object({{"key_name", key.name()}, {"reason", key.reason()}}));
  }
  report.json.Add("skipped", items);
  report.holds = skipped.empty();
  return report;
}

// Whether writing to `path` would replace something.
bool HasContents(const std::string& path) {
  std::error_code error;
  return path != kStandardStream &&
         std::filesystem::file_size(path, error) > 0 && !error;
}

// A slip of the hand must not cost the master key, or the store, beside it.
absl::Status CheckIsBackup(const std::string& path) {
  ISOSIGN_ASSIGN_OR_RETURN(const Secret start,
                           ReadSecret(path, kBackupMagic.size() - 1));
  if (std::ranges::equal(start.Expose(), AsBytes(kBackupMagic))) {
    return absl::OkStatus();
  }
  return absl::AlreadyExistsError(absl::StrCat(
      path, " is not a backup, so it is not replaced; give another --out"));
}

absl::Status KeepOldBackup(const std::string& path,
                           const std::vector<v1::SkippedKey>& skipped) {
  return absl::DataLossError(absl::StrCat(
      "key ", skipped.front().name(),
      skipped.size() == 1
          ? " is"
          : absl::StrCat(" and ", skipped.size() - 1, " more are"),
      " damaged in the store, and ", path,
      " may hold the only sound copy, so it is not replaced; restore it, or "
      "give another --out"));
}

}  // namespace

absl::StatusOr<Report> BackUp(const Arguments& args) {
  const bool replaces = HasContents(args.out);
  if (replaces) ISOSIGN_RETURN_IF_ERROR(CheckIsBackup(args.out));
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  BackupSummary summary;
  ISOSIGN_RETURN_IF_ERROR(WritePrivate(args.out, [&](const Sink& sink) {
    Progress progress;
    ISOSIGN_ASSIGN_OR_RETURN(
        summary, BackUpStore(*client, sink, Showing(progress, "Backing up")));
    return replaces && !summary.skipped.empty()
               ? KeepOldBackup(args.out, summary.skipped)
               : absl::OkStatus();
  }));
  return WithSkipped(
      summary.skipped,
      {.lines = {absl::StrCat("Wrote ", Counted(summary.keys, "key"), " with ",
                              Counted(summary.versions, "version"), " to ",
                              OutputName(args.out), ", under master key ",
                              summary.master_key_id)},
       .json = Json::Object({{"keys", summary.keys},
                             {"versions", summary.versions},
                             {"master_key_id", summary.master_key_id},
                             {"out", args.out}})});
}

absl::StatusOr<Report> Restore(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  ISOSIGN_ASSIGN_OR_RETURN(std::ifstream file, OpenInput(args.file));
  Progress progress;
  const absl::StatusOr<v1::RestoreResponse> sum =
      RestoreStore(*client, file, Showing(progress, "Restoring"));
  if (!sum.ok()) return InFile(args.file, sum.status());
  return WithSkipped(
      sum->skipped(),
      {.lines = {absl::StrCat("Restored: ", Counted(sum->keys_added(), "key"),
                              " added, ", sum->keys_updated(), " updated, ",
                              sum->keys_unchanged(), " unchanged, ",
                              sum->skipped_size(), " skipped")},
       .json = Json::Object({{"keys_added", sum->keys_added()},
                             {"keys_updated", sum->keys_updated()},
                             {"keys_unchanged", sum->keys_unchanged()}})});
}

absl::StatusOr<Report> ChangeMasterKey(const Arguments& args) {
  ISOSIGN_ASSIGN_OR_RETURN(const auto client, Client::Create(args.client));
  ISOSIGN_ASSIGN_OR_RETURN(const auto reply, client->ChangeMasterKey());
  return Report{.lines = {absl::StrCat(
                    "The store ", reply.changed() ? "is now" : "was already",
                    " under master key ", reply.master_key_id(),
                    ", the first in the server's file")},
                .json = Json::Object({{"master_key_id", reply.master_key_id()},
                                      {"changed", reply.changed()}})};
}

}  // namespace isosign::cli
