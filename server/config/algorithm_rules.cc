#include "server/config/algorithm_rules.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"

namespace isosign::server {
namespace {

// Returns the algorithm that a flag names, if this server can run it.
absl::StatusOr<const Algorithm*> FindUsable(const char* flag,
                                            absl::string_view name,
                                            bool allow_broken) {
  absl::StatusOr<const Algorithm*> algorithm =
      FindAlgorithm(std::string(absl::StripAsciiWhitespace(name)));
  const absl::Status status =
      algorithm.ok() ? CheckAllowed((*algorithm)->info(), allow_broken)
                     : algorithm.status();
  if (status.ok()) return algorithm;
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " names '", name, "': ", status.message()));
}

}  // namespace

absl::StatusOr<AlgorithmRules> AlgorithmRules::FromOptions(
    const Options& options) {
  AlgorithmRules rules;
  if (!options.algorithms.empty()) {
    for (const absl::string_view name :
         absl::StrSplit(options.algorithms, ',')) {
      ISOSIGN_ASSIGN_OR_RETURN(
          rules.allowed_.emplace_back(),
          FindUsable("--algorithms", name, options.allow_broken));
    }
  }
  if (options.default_algorithm.empty()) {
    if (!rules.Excludes(DefaultAlgorithm())) {
      rules.default_ = &DefaultAlgorithm();
    }
    return rules;
  }
  ISOSIGN_ASSIGN_OR_RETURN(rules.default_, FindUsable("--default-algorithm",
                                                      options.default_algorithm,
                                                      options.allow_broken));
  if (rules.Excludes(*rules.default_)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--default-algorithm is ", rules.default_->info().name,
                     ", but --algorithms allows only ", rules.AllowedNames()));
  }
  return rules;
}

bool AlgorithmRules::Excludes(const Algorithm& algorithm) const {
  return !allowed_.empty() && std::ranges::count(allowed_, &algorithm) == 0;
}

absl::StatusOr<const Algorithm*> AlgorithmRules::ForNewKey(
    const std::string& name) const {
  if (name.empty()) {
    if (default_ != nullptr) return default_;
    return absl::FailedPreconditionError(absl::StrCat(
        "the server has no --default-algorithm, so name one of those that its "
        "--algorithms allows: ",
        AllowedNames()));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const Algorithm* algorithm, FindAlgorithm(name));
  if (!Excludes(*algorithm)) return algorithm;
  return absl::FailedPreconditionError(
      absl::StrCat("the server makes no new ", name,
                   " keys; its --algorithms allows only ", AllowedNames()));
}

std::string AlgorithmRules::AllowedNames() const {
  return absl::StrJoin(allowed_, ", ",
                       [](std::string* out, const Algorithm* algorithm) {
                         out->append(algorithm->info().name);
                       });
}

}  // namespace isosign::server
