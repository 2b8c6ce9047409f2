// Chooses the security status to show for an algorithm that the server names.

#ifndef ISOSIGN_CLIENT_CLI_SECURITY_STATUS_H_
#define ISOSIGN_CLIENT_CLI_SECURITY_STATUS_H_

#include <optional>
#include <string>

#include "client/cli/report.h"
#include "client/client.h"
#include "core/schemes/registry.h"

namespace isosign::cli {

// Gives the server's status, or if it sent none that we know, this program's
// own for that name. Gives nothing if neither side knows the algorithm, which
// does not make it broken.
inline std::optional<Security> SecurityOf(const std::string& algorithm_name,
                                          v1::SecurityStatus status) {
  if (status != v1::SECURITY_STATUS_UNSPECIFIED &&
      v1::SecurityStatus_IsValid(status)) {
    return ToSecurity(status);
  }
  const AlgorithmInfo* known = FindAlgorithmInfo(algorithm_name);
  if (known == nullptr) return std::nullopt;
  return known->security;
}

// Returns the name of the status that SecurityOf gives, or "unknown".
inline const char* StatusText(const std::string& algorithm_name,
                              v1::SecurityStatus status) {
  const std::optional<Security> security = SecurityOf(algorithm_name, status);
  return security ? SecurityName(*security) : kUnknownStatus;
}

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SECURITY_STATUS_H_
