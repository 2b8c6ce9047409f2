// Declares `isosign algorithms` and `isosign health`.

#ifndef ISOSIGN_CLIENT_CLI_SERVER_INFO_H_
#define ISOSIGN_CLIENT_CLI_SERVER_INFO_H_

#include <chrono>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

// Lists the server's algorithms, with the security status of each.
absl::StatusOr<Report> ListAlgorithms(const GlobalOptions& global);

struct HealthOptions {
  // How long to keep asking if the server is not serving.
  std::chrono::duration<double> wait{0};
};

// Asks whether the server is serving.
absl::StatusOr<Report> CheckHealth(const GlobalOptions& global,
                                   const HealthOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SERVER_INFO_H_
