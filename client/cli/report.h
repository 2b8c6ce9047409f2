// What a command has to say, for people and as JSON, and its exit code.

#ifndef ISOSIGN_CLIENT_CLI_REPORT_H_
#define ISOSIGN_CLIENT_CLI_REPORT_H_

#include <cstdint>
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
  // False for "invalid", "not proved", "not serving" and "keys were skipped".
  bool holds = true;
  // False if some item of a batch has no verdict.
  bool complete = true;
};

// Names the algorithm and its status at the end of the first line and in the
// JSON, and warns if it is broken.
Report About(const AlgorithmInfo& algorithm, Report report);

// An object with the one field "error".
Json ErrorJson(const absl::Status& status);

// "1 key" or "2 keys".
std::string Counted(uint64_t count, const char* noun);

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
