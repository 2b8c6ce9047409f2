#include "core/schemes/info.h"

#include "absl/strings/str_cat.h"

namespace isosign {

const char* SecurityName(Security security) {
  switch (security) {
    case Security::kStandard:
      return "standard";
    case Security::kExperimental:
      return "experimental";
    case Security::kBroken:
      break;
  }
  return "broken";
}

absl::Status CheckAllowed(const AlgorithmInfo& algorithm, bool allow_broken) {
  if (allow_broken || algorithm.security != Security::kBroken) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      absl::StrCat(algorithm.name, " is broken: ", algorithm.security_note,
                   ". It runs only under --allow-broken"));
}

}  // namespace isosign
