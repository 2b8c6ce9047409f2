// Declares `isosign speed`.

#ifndef ISOSIGN_CLIENT_CLI_SPEED_H_
#define ISOSIGN_CLIENT_CLI_SPEED_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

struct SpeedOptions {
  // The algorithm to time, or empty for all that are allowed.
  std::string algorithm;
};

// Measures the CPU time of each operation on this machine, with the vector
// lanes full.
absl::StatusOr<Report> MeasureSpeed(const GlobalOptions& global,
                                    const SpeedOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SPEED_H_
