// Holds the policy in force, and reloads it when its file changes.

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

// Where the policy comes from, and whom to tell about reloads.
struct PolicyFile {
  std::string path;
  // Without TLS, every caller is known by its address.
  bool has_tls = false;
  // Is called after each reading of a changed file, with whether it was
  // accepted.
  std::function<void(bool ok)> on_load;
  OnWarning on_warning;
};

// The current policy. GrantsOf is thread-safe.
class LivePolicy {
 public:
  explicit LivePolicy(Policy policy) : policy_(std::move(policy)) {}

  // Loads the policy in the file now, and then each valid one that replaces it.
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
