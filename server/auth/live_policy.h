// The policy in force, which follows its file.

#ifndef ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_
#define ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "common/file_watcher.h"
#include "common/mutex.h"
#include "common/policy.h"
#include "server/base/warning.h"

namespace isosign::server {

struct PolicyFile {
  std::string path;
  // Without TLS, every caller is known by its address.
  bool has_tls = false;
  // Told of each reading of a changed file, and whether it was taken.
  std::function<void(bool ok)> on_load;
  OnWarning on_warning;
};

class LivePolicy {
 public:
  explicit LivePolicy(Policy policy) : policy_(std::move(policy)) {}

  // Takes the policy in the file now, and each good one that replaces it.
  absl::Status Follow(PolicyFile file);

  Grants GrantsOf(const std::string& caller) const;

 private:
  absl::Status Load();
  void WarnOfUselessLines(const Policy& policy) const;

  PolicyFile file_;
  mutable Mutex mutex_;
  Policy policy_ ABSL_GUARDED_BY(mutex_);
  std::optional<FileWatcher> watcher_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_
