#include "client/cli/policy.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/report.h"
#include "client/programs/files.h"
#include "client/programs/terminal.h"
#include "common/policy.h"
#include "common/text_file.h"
#include "core/base/status_macros.h"

namespace isosign::cli {

absl::StatusOr<Report> CheckPolicy(const GlobalOptions& /*global*/,
                                   const PolicyOptions& options) {
  // The server reads and parses its policy with the same two calls.
  ISOSIGN_ASSIGN_OR_RETURN(
      const Secret text,
      ReadTextFile(options.file == programs::kStandardStream ? "/dev/stdin"
                                                             : options.file));
  const std::string name = programs::InputName(options.file);
  const absl::StatusOr<Policy> policy = Policy::ParseFile(name, text.Expose());
  const std::vector<std::string> problems =
      policy.ok() ? policy->warnings()
                  : std::vector{std::string(policy.status().message())};

  const bool sound = problems.empty();
  Report report{
      .lines = {sound ? "SOUND: " + name
                      : absl::StrCat(
                            "NOT SOUND: ", name, " has ",
                            programs::Counted(problems.size(), "problem"))},
      .json = Json::object(
          {{"file", options.file}, {"sound", sound}, {"problems", problems}}),
      .holds = sound};
  for (const std::string& problem : problems) {
    report.lines.push_back("  " + problem);
  }
  return report;
}

}  // namespace isosign::cli
