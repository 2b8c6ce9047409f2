// Declares `isosign policy check`.

#ifndef ISOSIGN_CLIENT_CLI_POLICY_H_
#define ISOSIGN_CLIENT_CLI_POLICY_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

struct PolicyOptions {
  std::string file;
};

// Reports the lines of an access policy that are malformed or can never match.
// It needs no server.
absl::StatusOr<Report> CheckPolicy(const GlobalOptions& global,
                                   const PolicyOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_POLICY_H_
