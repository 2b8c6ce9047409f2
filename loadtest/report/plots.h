// Chooses the data and the axes of the HTML report's plots.

#ifndef ISOSIGN_LOADTEST_REPORT_PLOTS_H_
#define ISOSIGN_LOADTEST_REPORT_PLOTS_H_

#include <vector>

#include "loadtest/report/chart.h"
#include "loadtest/run.h"

namespace isosign::load {

// Returns the plots of latency against load, percentiles, latency over time,
// and answers and errors.
std::vector<Chart> CallPlots(const Outcome& outcome);

// Returns the plots of batch sizes, the inversions saved and the lanes used.
std::vector<Chart> BatchPlots(const ServerFigures& server);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_PLOTS_H_
