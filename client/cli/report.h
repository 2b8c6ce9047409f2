// What a command has to say, for people and as JSON, and its exit code.

#ifndef ISOSIGN_CLIENT_CLI_REPORT_H_
#define ISOSIGN_CLIENT_CLI_REPORT_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/programs/json.h"
#include "client/programs/streams.h"
#include "core/schemes/info.h"

namespace isosign::cli {

using programs::Json;

struct Report {
  // Printed one a line, with control characters escaped.
  std::vector<std::string> lines;
  Json json;
  // For standard error, where only the first kind follows the program's name.
  std::vector<std::string> warnings;
  std::vector<std::string> server_warnings;
  // False for "invalid", "not proved", "not serving" and "keys were skipped".
  bool holds = true;
  // False if some item of a batch has no verdict.
  bool complete = true;
  // If this is an error, it is printed in place of `lines` and `json`.
  absl::Status failure;
};

// Names the algorithm and its status at the end of the first line and in the
// JSON, and warns if it is broken.
Report About(const AlgorithmInfo& algorithm, Report report);
// The same for an algorithm whose status neither side knows.
Report AboutUnknown(const std::string& algorithm_name, Report report);

inline constexpr char kUnknownStatus[] = "unknown";

// An object with the one field "error".
Json ErrorJson(const absl::Status& status);

// Prints, and returns the exit code.
int Print(const Report& report, bool json, programs::Console console);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_REPORT_H_
