// Reads isosignd's flags, environment variables and config file.

#ifndef ISOSIGN_SERVER_FLAGS_H_
#define ISOSIGN_SERVER_FLAGS_H_

#include <optional>

#include "server/config/options.h"

namespace isosign::server {

// What the operator has asked for.
struct CommandLine {
  Options options;
  // Whether to make the store and exit, instead of serving.
  bool init = false;
};

// Fills in `command`, and sets the log level. Returns an exit code if the
// program should stop here, as after --help or a usage error.
std::optional<int> ParseFlags(int argc, char** argv, CommandLine& command);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_FLAGS_H_
