#include "server/auth/live_policy.h"

#include <chrono>

#include "absl/strings/str_cat.h"
#include "common/sleep.h"
#include "common/text_file.h"
#include "core/base/status_macros.h"
#include "server/log.h"

namespace isosign::server {
namespace {

constexpr std::chrono::milliseconds kPeriod{500};

}  // namespace

absl::Status LivePolicy::Follow(const std::string& path, Observer observer) {
  path_ = path;
  observer_ = std::move(observer);
  const Text text = Read();
  ISOSIGN_RETURN_IF_ERROR(Load(text));
  watcher_ = std::jthread(
      [this, text](const std::stop_token& stop) { Watch(stop, text); });
  return absl::OkStatus();
}

Grants LivePolicy::GrantsOf(const std::string& caller) const {
  const std::lock_guard lock(mutex_);
  return policy_.GrantsOf(caller);
}

LivePolicy::Text LivePolicy::Read() const {
  ISOSIGN_ASSIGN_OR_RETURN(const Secret text, ReadTextFile(path_));
  return ToString(text.Expose());
}

absl::Status LivePolicy::Load(const Text& text) {
  ISOSIGN_RETURN_IF_ERROR(text.status());
  absl::StatusOr<Policy> policy = Policy::Parse(*text);
  if (!policy.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the policy ", path_, ", ", policy.status().message()));
  }
  {
    const std::lock_guard lock(mutex_);
    std::swap(policy_, *policy);
  }
  observer_(/*ok=*/true);
  Log(LogLevel::kInfo, "policy_loaded", {{"path", path_}});
  return absl::OkStatus();
}

void LivePolicy::Watch(const std::stop_token& stop, Text loaded) {
  Text last = loaded;
  while (SleepUnlessStopped(stop, kPeriod)) {
    // It must read alike twice, since half of a file that is being written may
    // well parse.
    const Text text = Read();
    if (std::exchange(last, text) != text || text == loaded) continue;
    loaded = text;
    const absl::Status status = Load(text);
    if (status.ok()) continue;
    observer_(/*ok=*/false);
    Log(LogLevel::kError, "policy_reload_failed",
        {{"message",
          absl::StrCat(status.message(), "; the old policy stays")}});
  }
}

}  // namespace isosign::server
