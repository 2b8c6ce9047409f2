#include "client/cli/commands.h"

#include "core/base/status_macros.h"

namespace isosign::cli {

absl::StatusOr<batch::EngineOptions> EngineOptionsOf(const Arguments& args) {
  batch::EngineOptions options;
  ISOSIGN_ASSIGN_OR_RETURN(options.backend, FindBackend(args.backend));
  options.workers = args.workers;
  // The bound protects a server from its callers. Here the user is the caller.
  options.queue_bound = std::chrono::hours(24);
  return options;
}

}  // namespace isosign::cli
