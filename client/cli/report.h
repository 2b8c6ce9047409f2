// What a command has to say, for people and as JSON, and its exit code.

#ifndef ISOSIGN_CLIENT_CLI_REPORT_H_
#define ISOSIGN_CLIENT_CLI_REPORT_H_

#include <cstdio>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/json.h"
#include "core/schemes/info.h"

namespace isosign::cli {

inline constexpr int kExitYes = 0;
inline constexpr int kExitNo = 1;
inline constexpr int kExitNoVerdict = 2;

struct Report {
  // Printed one a line, with control characters escaped.
  std::vector<std::string> lines;
  Json json;
  // For standard error.
  std::vector<std::string> warnings;
  // False for "invalid", "not proved" and "not serving".
  bool holds = true;
};

// Names the algorithm and its status at the end of the first line and in the
// JSON, and warns if it is broken.
Report About(const AlgorithmInfo& algorithm, Report report);

// Escapes control characters: a server, a PEM label or a file name must not be
// able to forge a line or steer the terminal.
void PrintLine(FILE* stream, const std::string& text);

// Lines whose columns are aligned.
std::vector<std::string> Table(
    const std::vector<std::vector<std::string>>& rows);

// Prints, and returns the exit code. If the command's data goes to standard
// output, everything else goes to standard error.
int Print(const absl::StatusOr<Report>& report, bool json, bool data_on_stdout);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_REPORT_H_
