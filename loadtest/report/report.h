// The three forms of the report.

#ifndef ISOSIGN_LOADTEST_REPORT_REPORT_H_
#define ISOSIGN_LOADTEST_REPORT_REPORT_H_

#include <string>
#include <vector>

#include "loadtest/run.h"

namespace isosign::load {

// The lines may hold a server's control characters: escape them for a terminal.
std::vector<std::string> TextReport(const Outcome& outcome);

std::string JsonReport(const Outcome& outcome);

// One page that loads nothing and runs no script.
std::string HtmlReport(const Outcome& outcome);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_REPORT_H_
