// Defines what all the commands of `isosign` have in common.
//
// Each family of commands has a header with its options and its functions, such
// as keys.h. main.cc binds flags to those options. A command's function returns
// a Report, which RunCommand prints.

#ifndef ISOSIGN_CLIENT_CLI_COMMANDS_H_
#define ISOSIGN_CLIENT_CLI_COMMANDS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/report.h"
#include "client/options.h"
#include "core/engine/engine.h"

namespace isosign::cli {

// The options that every command accepts, before or after its name.
struct GlobalOptions {
  ClientOptions client;
  bool json = false;
  bool allow_broken = false;
  std::string backend = "auto";
  // The number of threads for local work, or 0 for the engine's default.
  int workers = 0;
};

// Returns the engine's options for work that this program does itself, from
// --backend and --workers.
absl::StatusOr<batch::EngineOptions> EngineOptionsOf(
    const GlobalOptions& global);

// A command's function, bound to its options.
using Command = std::function<absl::StatusOr<Report>()>;

// The data that a command reads and writes. An empty string is one that was not
// given.
struct CommandData {
  // The value of --digest.
  std::string digest;
  std::vector<std::string> input_paths;
  std::string output_path;
};

// Checks `data`, so that a bad path is refused before any work. Then runs the
// command, prints its report, and returns the exit code.
int RunCommand(const GlobalOptions& global, const CommandData& data,
               const Command& command);

// Prints an error in the command line, and returns the exit code.
int RefuseCommand(const GlobalOptions& global, const CommandData& data,
                  const absl::Status& usage_error);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_COMMANDS_H_
