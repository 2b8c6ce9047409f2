// The page's plots.

#ifndef ISOSIGN_LOADTEST_REPORT_PLOTS_H_
#define ISOSIGN_LOADTEST_REPORT_PLOTS_H_

#include <vector>

#include "loadtest/report/chart.h"
#include "loadtest/run.h"

namespace isosign::load {

// Latency against load, percentiles, latency over time, answers and errors.
std::vector<Chart> CallPlots(const Outcome& outcome);

// Batch sizes, the inversions saved and the lanes used.
std::vector<Chart> BatchPlots(const ServerFigures& server);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_PLOTS_H_
