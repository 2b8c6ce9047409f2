// Renders a run's report as text, JSON or HTML.

#ifndef ISOSIGN_LOADTEST_REPORT_REPORT_H_
#define ISOSIGN_LOADTEST_REPORT_REPORT_H_

#include <string>
#include <vector>

#include "loadtest/run.h"

namespace isosign::load {

// Returns the report as lines of text. They may hold control characters from
// the server, so escape them for a terminal.
std::vector<std::string> TextReport(const Outcome& outcome);

// Returns the report as one line of JSON.
std::string JsonReport(const Outcome& outcome);

// Returns the report as one page, which loads nothing and runs no script.
std::string HtmlReport(const Outcome& outcome);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_REPORT_H_
