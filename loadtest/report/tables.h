// The words and tables that the terminal and the page share, as plain text.

#ifndef ISOSIGN_LOADTEST_REPORT_TABLES_H_
#define ISOSIGN_LOADTEST_REPORT_TABLES_H_

#include <string>
#include <vector>

#include "loadtest/run.h"

namespace isosign::load {

using Rows = std::vector<std::vector<std::string>>;

// "passed", "failed" or "interrupted".
const char* ResultName(Result result);
// "sign, open loop at 200/s for 10 s".
std::string Describe(const Options& options);

// Each row of these is a name and a value.
Rows SummaryRows(const Outcome& outcome);
Rows ServerRows(const Level& level);

// The first row of these is a header.
Rows OperationRows(const Level& level);
Rows SweepRows(const Outcome& outcome);
// Of every level together.
Rows FailureRows(const Outcome& outcome);

// From the lowest rate to the highest.
std::vector<const CheckedLevel*> LevelsByRate(const Outcome& outcome);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_TABLES_H_
