// Computes percentiles of any number of durations, in a few kilobytes.

#ifndef ISOSIGN_LOADTEST_HISTOGRAM_H_
#define ISOSIGN_LOADTEST_HISTOGRAM_H_

#include <cstdint>
#include <vector>

#include "loadtest/options.h"

namespace isosign::load {

// A histogram of durations with logarithmic buckets. Each bucket ends 1% above
// the one before and stands for its middle, so a percentile is within 0.5% of a
// value that was added, from 1 µs up.
class Histogram {
 public:
  void Add(Seconds value);

  uint64_t count() const { return count_; }
  // The minimum, maximum and mean are exact. They and the percentiles are 0
  // while the histogram is empty.
  Seconds min() const { return min_; }
  Seconds max() const { return max_; }
  Seconds mean() const { return count_ == 0 ? sum_ : sum_ / count_; }
  // Returns the smallest value that `percent` of the values do not exceed.
  Seconds Percentile(double percent) const;

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  Seconds sum_{0};
  Seconds min_{0};
  Seconds max_{0};
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_HISTOGRAM_H_
