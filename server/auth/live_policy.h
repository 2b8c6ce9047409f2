// The policy in force, which follows its file.

#ifndef ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_
#define ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "common/policy.h"

namespace isosign::server {

class LivePolicy {
 public:
  // Told of each reading of a changed file, and whether it was taken.
  using Observer = std::function<void(bool ok)>;

  explicit LivePolicy(Policy policy) : policy_(std::move(policy)) {}

  // Takes the policy in the file now, and each good one that replaces it.
  absl::Status Follow(const std::string& path, Observer observer);

  Grants GrantsOf(const std::string& caller) const;

 private:
  using Text = absl::StatusOr<std::string>;

  Text Read() const;
  absl::Status Load(const Text& text);
  void Watch(const std::stop_token& stop, Text loaded);

  std::string path_;
  Observer observer_;
  mutable std::mutex mutex_;
  Policy policy_;  // Guarded by mutex_.
  std::jthread watcher_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_AUTH_LIVE_POLICY_H_
