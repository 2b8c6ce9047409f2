#include "client/cli/report.h"

#include <cerrno>
#include <cstdio>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/programs/terminal.h"

namespace isosign::cli {
namespace {

void NameAlgorithm(const std::string& name, const char* status,
                   Report& report) {
  absl::StrAppend(&report.lines.front(), " (", name, ", ", status, ")");
  report.json["algorithm"] = name;
  report.json["security_status"] = status;
}

Json WholeJson(const Report& report) {
  Json json = report.failure.ok() ? report.json : ErrorJson(report.failure);
  for (const auto* warnings : {&report.warnings, &report.server_warnings}) {
    for (const std::string& text : *warnings) json["warnings"].push_back(text);
  }
  return json;
}

void PrintMessages(const Report& report, FILE* stream) {
  for (const std::string& warning : report.warnings) {
    programs::PrintLine(stream, "isosign: warning: " + warning);
  }
  for (const std::string& warning : report.server_warnings) {
    programs::PrintLine(stream, "warning: " + warning);
  }
  if (!report.failure.ok()) {
    programs::PrintLine(stream,
                        absl::StrCat("isosign: ", report.failure.message()));
  }
}

}  // namespace

Json ErrorJson(const absl::Status& status) {
  const Json error =
      Json::object({{"code", absl::StatusCodeToString(status.code())},
                    {"message", std::string(status.message())}});
  return Json::object({{"error", error}});
}

Report About(const AlgorithmInfo& algorithm, Report report) {
  NameAlgorithm(algorithm.name, SecurityName(algorithm.security), report);
  if (algorithm.security == Security::kBroken) {
    report.warnings.push_back(absl::StrCat(algorithm.name, " is broken: ",
                                           algorithm.security_note.empty()
                                               ? "a practical attack is known"
                                               : algorithm.security_note));
  }
  return report;
}

Report AboutUnknown(const std::string& algorithm_name, Report report) {
  NameAlgorithm(algorithm_name, kUnknownStatus, report);
  return report;
}

int Print(const Report& report, bool json, programs::Console console) {
  const bool failed = !report.failure.ok();
  // After a failure there is no data to corrupt, so the error can be printed.
  if (failed && console.results == nullptr) console = {stderr, stderr};
  FILE* results = console.results;
  if (json) {
    programs::PrintLine(results, programs::JsonText(WholeJson(report)));
  } else if (!failed) {
    for (const std::string& line : report.lines)
      programs::PrintLine(results, line);
  }
  if (results != nullptr &&
      (std::fflush(results) != 0 || std::ferror(results) != 0) && !failed) {
    PrintMessages(
        {.failure = absl::ErrnoToStatus(errno, "cannot write the result")},
        stderr);
    return programs::kExitNoVerdict;
  }
  // The JSON holds the messages too, and must be alone on its stream.
  if (!json || console.messages != results) {
    PrintMessages(report, console.messages);
  }
  if (failed || !report.complete) return programs::kExitNoVerdict;
  return report.holds ? programs::kExitYes : programs::kExitNo;
}

}  // namespace isosign::cli
