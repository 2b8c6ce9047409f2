#include "client/cli/commands.h"

#include "client/programs/files.h"
#include "client/programs/inputs.h"
#include "core/base/status_macros.h"

namespace isosign::cli {
namespace {

absl::StatusOr<Report> CheckAndRun(const GlobalOptions& global,
                                   const CommandData& data,
                                   const Command& command) {
  if (!data.digest.empty()) {
    ISOSIGN_RETURN_IF_ERROR(programs::ParseDigest(data.digest).status());
  }
  ISOSIGN_RETURN_IF_ERROR(programs::CheckPaths(
      data.input_paths, data.output_path, global.client.tls));
  return command();
}

}  // namespace

absl::StatusOr<batch::EngineOptions> EngineOptionsOf(
    const GlobalOptions& global) {
  batch::EngineOptions options;
  ISOSIGN_ASSIGN_OR_RETURN(options.backend, FindBackend(global.backend));
  options.workers = global.workers;
  // The bound protects a server from its callers. Here the user is the only
  // caller, so no work should be refused.
  options.queue_bound = std::chrono::hours(24);
  return options;
}

int RunCommand(const GlobalOptions& global, const CommandData& data,
               const Command& command) {
  const programs::Console console = programs::ConsoleBeside({data.output_path});
  const absl::StatusOr<Report> report = CheckAndRun(global, data, command);
  return Print(report.ok() ? *report : Report{.failure = report.status()},
               global.json, console);
}

int RefuseCommand(const GlobalOptions& global, const CommandData& data,
                  const absl::Status& usage_error) {
  return Print({.failure = usage_error}, global.json,
               programs::ConsoleBeside({data.output_path}));
}

}  // namespace isosign::cli
