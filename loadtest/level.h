// What was measured at one level of load. A sweep has several levels.

#ifndef ISOSIGN_LOADTEST_LEVEL_H_
#define ISOSIGN_LOADTEST_LEVEL_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "loadtest/call.h"
#include "loadtest/histogram.h"
#include "loadtest/options.h"
#include "loadtest/server_figures.h"

namespace isosign::load {

struct Tally {
  uint64_t ok = 0;
  uint64_t failed = 0;
  // Of the calls that were answered or timed out. A quick refusal would flatter
  // the server, and leaving out a timeout would hide a stall.
  Histogram latency;
};

// Failures are grouped by status code, since their texts are without number.
struct Failures {
  void Add(uint64_t more, const std::string& text) {
    if (count == 0) example = text;
    count += more;
  }

  uint64_t count = 0;
  std::string example;
};

// The two kinds of failure that are not a status code.
inline constexpr char kWrongAnswer[] = "WRONG_ANSWER";
inline constexpr char kNotSent[] = "NOT_SENT";

struct Checked {
  uint64_t signatures = 0;
  uint64_t proofs = 0;
  uint64_t verdicts = 0;
  uint64_t verdicts_meant_to_fail = 0;
};

struct Level {
  // `rate` is the open loop's, and none in a closed loop.
  Level(std::optional<double> rate, Seconds duration, Clock::time_point start);

  void Record(const Call& call);
  void RecordUnsent(uint64_t count, Clock::time_point due, const char* why);
  // For a call that was recorded as ok, until a check found it wrong.
  void MarkWrong(const Call& call, const std::string& why);

  uint64_t FailuresOf(const std::string& kind) const;
  double ok_per_second() const { return PerSecond(total.ok); }
  double PerSecond(double amount) const;
  // For an element of `timeline`.
  Seconds StartOf(const Tally& tally) const {
    return (&tally - timeline.data()) * interval;
  }

  std::optional<double> rate;
  Clock::time_point start;
  // From the start to the last answer, or to the end of the duration if that
  // is later. Every call that is counted lies wholly inside.
  Seconds elapsed{0};

  Tally total;
  // By operation and algorithm.
  std::map<std::pair<Op, std::string>, Tally> by_operation;
  // A call is counted in the interval where it ended, and timed in the one
  // where it was due.
  Seconds interval;
  std::vector<Tally> timeline;

  std::map<std::string, Failures> failures;
  // How long the calls that ended as RESOURCE_EXHAUSTED took to be refused.
  Histogram refusals;
  // With --retry: the calls that were made again, and how often in all.
  uint64_t retried = 0;
  uint64_t retries = 0;
  // Cancelled by an interrupt, and so neither ok nor failed.
  uint64_t abandoned = 0;
  Checked checked;
  // Why some answers could not be checked.
  absl::Status check_error;

  // The harness's own part.
  Histogram send_lag;
  Seconds cpu{0};
  Seconds busiest_thread_cpu{0};

  absl::StatusOr<ServerFigures> server =
      absl::FailedPreconditionError("nothing was measured");

 private:
  Tally& IntervalAt(Clock::time_point time);
  Tally& OperationOf(const Call& call);
};

// Why the level misses the thresholds or cannot be trusted. Empty if it passes.
std::vector<std::string> Problems(const Level& level, const Options& options);

// How the harness itself held the level back, if it did. `cpus` are those that
// it may use.
std::optional<std::string> HarnessLimit(const Level& level,
                                        const Options& options, int cpus);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_LEVEL_H_
