#include "client/cli/report.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace isosign::cli {
namespace {

int PrintError(const absl::Status& status, bool json, FILE* stream) {
  const std::string message(status.message());
  if (!json || stream != stderr) PrintLine(stderr, "isosign: " + message);
  if (json) PrintLine(stream, ErrorJson(status).text());
  return kExitNoVerdict;
}

}  // namespace

Json ErrorJson(const absl::Status& status) {
  const Json error =
      Json::Object({{"code", absl::StatusCodeToString(status.code())},
                    {"message", std::string(status.message())}});
  return Json::Object({{"error", error}});
}

std::string Counted(uint64_t count, const char* noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

void PrintLine(FILE* stream, const std::string& text) {
  std::string line;
  for (const char c : text) {
    line += absl::ascii_iscntrl(c) ? absl::StrFormat("\\x%02x", c)
                                   : std::string(1, c);
  }
  absl::FPrintF(stream, "%s\n", line);
}

Report About(const AlgorithmInfo& algorithm, Report report) {
  const char* status = SecurityName(algorithm.security);
  absl::StrAppend(&report.lines.front(), " (", algorithm.name, ", ", status,
                  ")");
  report.json.Add("algorithm", algorithm.name).Add("security_status", status);
  if (algorithm.security == Security::kBroken) {
    report.warnings.push_back(absl::StrCat(algorithm.name, " is broken: ",
                                           algorithm.security_note.empty()
                                               ? "a practical attack is known"
                                               : algorithm.security_note));
  }
  return report;
}

std::vector<std::string> Table(
    const std::vector<std::vector<std::string>>& rows) {
  std::vector<int> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max<int>(widths[i], row[i].size());
    }
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      absl::StrAppendFormat(&line, "%-*s  ", widths[i], row[i]);
    }
    absl::StripTrailingAsciiWhitespace(&line);
  }
  return lines;
}

int Print(const absl::StatusOr<Report>& report, bool json,
          bool data_on_stdout) {
  FILE* stream = data_on_stdout ? stderr : stdout;
  if (!report.ok()) return PrintError(report.status(), json, stream);
  if (json) {
    Json object = report->json;
    if (!report->warnings.empty()) {
      object.Add("warnings", std::vector<Json>(report->warnings.begin(),
                                               report->warnings.end()));
    }
    PrintLine(stream, object.text());
  } else {
    for (const std::string& line : report->lines) PrintLine(stream, line);
  }
  if (std::fflush(stream) != 0 || std::ferror(stream) != 0) {
    return PrintError(absl::ErrnoToStatus(errno, "cannot write the result"),
                      /*json=*/false, stderr);
  }
  if (!json || stream != stderr) {
    for (const std::string& warning : report->warnings) {
      PrintLine(stderr, "isosign: warning: " + warning);
    }
  }
  if (!report->complete) return kExitNoVerdict;
  return report->holds ? kExitYes : kExitNo;
}

}  // namespace isosign::cli
