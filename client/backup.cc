#include "client/backup.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/client.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

// The server repeats a warning about the whole store with every page.
class DistinctWarnings {
 public:
  explicit DistinctWarnings(const BackupOptions& options) : options_(options) {}

  template <class Reply>
  void AddFrom(const Reply& reply) {
    for (const std::string& warning : reply.warnings()) {
      if (!seen_.insert(warning).second) continue;
      list_.push_back(warning);
      if (options_.on_warning) options_.on_warning(warning);
    }
  }

  const std::vector<std::string>& list() const { return list_; }

 private:
  const BackupOptions& options_;
  std::set<std::string> seen_;
  std::vector<std::string> list_;
};

void AddTo(BackupSummary& summary, const v1::BackupResponse& reply) {
  summary.master_key_id = reply.master_key_id();
  summary.keys += reply.page().keys_size();
  for (const v1::SealedKey& key : reply.page().keys()) {
    summary.versions += key.versions_size();
  }
  summary.skipped.insert(summary.skipped.end(), reply.skipped().begin(),
                         reply.skipped().end());
}

void AddTo(v1::RestoreResponse& sum, const v1::RestoreResponse& reply) {
  sum.set_keys_added(sum.keys_added() + reply.keys_added());
  sum.set_keys_updated(sum.keys_updated() + reply.keys_updated());
  sum.set_keys_unchanged(sum.keys_unchanged() + reply.keys_unchanged());
  sum.mutable_skipped()->MergeFrom(reply.skipped());
}

}  // namespace

absl::StatusOr<BackupSummary> BackUpStore(const Client& client, ByteSink sink,
                                          const BackupOptions& options) {
  BackupWriter writer(std::move(sink));
  BackupSummary summary;
  DistinctWarnings warnings(options);
  v1::BackupRequest request;
  do {
    ISOSIGN_ASSIGN_OR_RETURN(const v1::BackupResponse reply,
                             client.Backup(request, options.call));
    warnings.AddFrom(reply);
    if (!request.page_token().empty() &&
        reply.master_key_id() != summary.master_key_id) {
      return absl::AbortedError(
          "the master key was changed during the backup; take it again");
    }
    ISOSIGN_RETURN_IF_ERROR(writer.Add(reply.page()));
    AddTo(summary, reply);
    if (options.on_progress) options.on_progress(summary.keys, 0);
    ISOSIGN_RETURN_IF_ERROR(TurnPage(reply, request));
  } while (!request.page_token().empty());
  ISOSIGN_RETURN_IF_ERROR(writer.Finish());
  summary.warnings = warnings.list();
  return summary;
}

absl::StatusOr<v1::RestoreResponse> RestoreStore(const Client& client,
                                                 std::istream& file,
                                                 const BackupOptions& options) {
  const std::istream::pos_type start = file.tellg();
  const bool is_pipe = start == -1;
  std::vector<v1::BackupPage> kept;
  uint64_t total = 0;
  ISOSIGN_RETURN_IF_ERROR(ReadBackup(file, [&](v1::BackupPage& page) {
    total += page.keys_size();
    if (is_pipe) kept.push_back(std::move(page));
    return absl::OkStatus();
  }));

  v1::RestoreResponse sum;
  DistinctWarnings warnings(options);
  uint64_t done = 0;
  const auto send = [&](v1::BackupPage& page) {
    v1::RestoreRequest request;
    request.mutable_page()->Swap(&page);
    ISOSIGN_ASSIGN_OR_RETURN(const v1::RestoreResponse reply,
                             client.Restore(request, options.call));
    AddTo(sum, reply);
    warnings.AddFrom(reply);
    done += request.page().keys_size();
    if (options.on_progress) options.on_progress(done, total);
    return absl::OkStatus();
  };
  file.clear();
  absl::Status status =
      is_pipe ? absl::OkStatus() : ReadBackup(file.seekg(start), send);
  for (size_t i = 0; status.ok() && i < kept.size(); ++i)
    status = send(kept[i]);
  for (const std::string& warning : warnings.list()) sum.add_warnings(warning);
  if (status.ok()) return sum;
  if (done == 0) return status;
  return absl::Status(
      status.code(),
      absl::StrCat(status.message(), "; the restore stopped after ", done,
                   " of ", total, " keys, and is safe to repeat"));
}

}  // namespace isosign
