#include "client/cli/commands.h"

#include "client/cli/report.h"
#include "client/programs/files.h"
#include "client/programs/inputs.h"
#include "core/base/status_macros.h"

namespace isosign::cli {
namespace {

absl::StatusOr<Report> CheckAndRun(const Arguments& args) {
  if (!args.digest.empty()) {
    ISOSIGN_RETURN_IF_ERROR(programs::ParseDigest(args.digest).status());
  }
  ISOSIGN_RETURN_IF_ERROR(programs::CheckPaths(
      {args.file, args.signature, args.public_key, args.secret, args.peer},
      args.out, args.client.tls));
  return args.command(args);
}

}  // namespace

int RunCommand(const Arguments& args) {
  const programs::Console console = programs::ConsoleBeside({args.out});
  const absl::StatusOr<Report> report = CheckAndRun(args);
  return Print(report.ok() ? *report : Report{.failure = report.status()},
               args.json, console);
}

int RefuseCommand(const absl::Status& usage_error, const Arguments& args) {
  return Print({.failure = usage_error}, args.json,
               programs::ConsoleBeside({args.out}));
}

absl::StatusOr<batch::EngineOptions> EngineOptionsOf(const Arguments& args) {
  batch::EngineOptions options;
  ISOSIGN_ASSIGN_OR_RETURN(options.backend, FindBackend(args.backend));
  options.workers = args.workers;
  // The bound protects a server from its callers. Here the user is the caller.
  options.queue_bound = std::chrono::hours(24);
  return options;
}

}  // namespace isosign::cli
