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

class Checker {
 public:
  explicit Checker(const Options& options) : options_(options) {}

  // Keeps a uniform sample of the calls of each key and operation. Only calls
  // that look right so far are for here.
  void Offer(Call call);

  // Checks the samples in turn until --check-time is spent, and at least one of
  // each key and operation. Then forgets them. `stop` ends what it asks of the
  // server, and leaves only that one of each.
  void Check(const Workload& workload, const Transport& transport,
             std::stop_token stop, Level& level);

 private:
  struct Sample {
    uint64_t offered = 0;
    std::vector<Call> calls;
  };

  const Options& options_;
  std::map<std::pair<const Target*, Op>, Sample> samples_;
  // Seeded afresh, so that a fault with a period cannot always slip through.
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_CHECKER_H_
