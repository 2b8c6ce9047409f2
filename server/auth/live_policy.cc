#include "server/auth/live_policy.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/text_file.h"
#include "core/base/status_macros.h"
#include "server/base/log.h"

namespace isosign::server {
namespace {

// The most warnings for one file. A file of 1 MiB could otherwise give a
// hundred thousand.
constexpr size_t kMaxWarnings = 20;

}  // namespace

absl::Status LivePolicy::Follow(PolicyFile file) {
  file_ = std::move(file);
  ISOSIGN_RETURN_IF_ERROR(ReadTextFile(file_.path).status());
  watcher_.emplace(std::vector{file_.path});
  ISOSIGN_RETURN_IF_ERROR(Load());
  watcher_->Start([this](bool changed) {
    const absl::Status status = changed ? Load() : absl::OkStatus();
    if (status.ok()) return;
    file_.on_load(/*ok=*/false);
    Log(LogLevel::kError, "policy_reload_failed",
        {{"message",
          absl::StrCat(status.message(), "; the old policy stays")}});
  });
  return absl::OkStatus();
}

Grants LivePolicy::GrantsOf(const std::string& caller) const {
  const MutexLock lock(mutex_);
  return policy_.GrantsOf(caller);
}

absl::Status LivePolicy::Load() {
  ISOSIGN_ASSIGN_OR_RETURN(const Secret text, RereadTextFile(file_.path));
  ISOSIGN_ASSIGN_OR_RETURN(Policy policy,
                           Policy::ParseFile(file_.path, text.Expose()));
  WarnOfUselessLines(policy);
  {
    const MutexLock lock(mutex_);
    std::swap(policy_, policy);
  }
  file_.on_load(/*ok=*/true);
  Log(LogLevel::kInfo, "policy_loaded", {{"path", file_.path}});
  return absl::OkStatus();
}

void LivePolicy::WarnOfUselessLines(const Policy& policy) const {
  std::vector<std::string> warnings = policy.warnings();
  if (!file_.has_tls) {
    for (const size_t line : policy.certificate_lines()) {
      warnings.push_back(absl::StrCat("line ", line,
                                      ": only a certificate can have that "
                                      "name, and the server has no TLS"));
    }
  }
  warnings.resize(std::min(warnings.size(), kMaxWarnings));
  for (const std::string& warning : warnings) {
    file_.on_warning(Warning::kUselessPolicyLine,
                     absl::StrCat("the policy ", file_.path, ", ", warning));
  }
}

}  // namespace isosign::server
