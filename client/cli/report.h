// Defines a command's result, and prints it as text or JSON.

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

// The result of a command, in both forms, with what decides its exit code.
struct Report {
  // The text form. Control characters are escaped when it is printed.
  std::vector<std::string> lines;
  Json json;
  // Warnings for standard error. The program's own are prefixed with its name,
  // and the server's are not.
  std::vector<std::string> warnings;
  std::vector<std::string> server_warnings;
  // Whether the answer is yes. It is false for "invalid", "not proved", "not
  // serving" and "keys were skipped".
  bool holds = true;
  // Whether every item of a batch has a verdict.
  bool complete = true;
  // If this is an error, it is printed in place of `lines` and `json`.
  absl::Status failure;
};

// Names the algorithm and its status at the end of the first line and in the
// JSON, and warns if it is broken.
Report About(const AlgorithmInfo& algorithm, Report report);
// Does the same for an algorithm whose status neither side knows.
Report AboutUnknown(const std::string& algorithm_name, Report report);

inline constexpr char kUnknownStatus[] = "unknown";

// Returns an object whose one field, "error", describes `status`.
Json ErrorJson(const absl::Status& status);

// Prints the report, and returns the exit code.
int Print(const Report& report, bool json, programs::Console console);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_REPORT_H_
