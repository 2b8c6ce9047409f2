// Builds the words and tables that the text and HTML reports share.

#ifndef ISOSIGN_LOADTEST_REPORT_TABLES_H_
#define ISOSIGN_LOADTEST_REPORT_TABLES_H_

#include <string>
#include <vector>

#include "loadtest/run.h"

namespace isosign::load {

using Rows = std::vector<std::vector<std::string>>;

// Returns "passed", "failed" or "interrupted".
const char* ResultName(Result result);
// Describes the run, as in "sign, open loop at 200/s for 10 s".
std::string Describe(const Options& options);

// These return tables in which each row is a name and a value.
Rows SummaryRows(const Outcome& outcome);
Rows ServerRows(const Level& level);

// These return tables whose first row is a header.
Rows OperationRows(const Level& level);
Rows SweepRows(const Outcome& outcome);
// This one adds up the failures of all the levels.
Rows FailureRows(const Outcome& outcome);

// Returns the levels, from the lowest rate to the highest.
std::vector<const CheckedLevel*> LevelsByRate(const Outcome& outcome);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_TABLES_H_
