// Checks a sample of the answers, after the clock has stopped.

#ifndef ISOSIGN_LOADTEST_CHECKER_H_
#define ISOSIGN_LOADTEST_CHECKER_H_

#include <cstdint>
#include <map>
#include <random>
#include <stop_token>
#include <utility>
#include <vector>

#include "loadtest/call.h"
#include "loadtest/level.h"
#include "loadtest/options.h"
#include "loadtest/transport.h"
#include "loadtest/workload.h"

namespace isosign::load {

// Collects a random sample of answers during a level, and checks them after it,
// so that checking takes no CPU time from the measurement.
class Checker {
 public:
  explicit Checker(const Options& options) : options_(options) {}

  // Adds the call to a uniform sample for its key and operation, or drops it.
  // Pass only calls in which no fault has been found.
  void Offer(Call call);

  // Checks the samples in turn until --check-time is spent, and at least one of
  // each key and operation. Records the results in `level`, and empties the
  // samples. After `stop`, it cancels its calls to the server, and checks only
  // one of each.
  void Check(const Workload& workload, const Transport& transport,
             std::stop_token stop, Level& level);

 private:
  struct Sample {
    uint64_t offered = 0;
    std::vector<Call> calls;
  };

  const Options& options_;
  std::map<std::pair<const Target*, Op>, Sample> samples_;
  // The seed is random, so that a periodic fault cannot be missed every time.
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_CHECKER_H_
