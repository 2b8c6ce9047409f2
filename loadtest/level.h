// Records the measurements of one level, which is a timed period of constant
// load. A plain run has one level, and a sweep has several. The reports, and
// their JSON fields, call the levels of a sweep its "steps".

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

// The counts and latencies of a set of calls.
struct Tally {
  uint64_t ok = 0;
  uint64_t failed = 0;
  // The latencies of the calls that were answered or timed out. Including quick
  // refusals would make the server look faster, and leaving out a timeout would
  // hide a stall.
  Histogram latency;
};

// The failures of one kind: their number, and the text of the first. They are
// grouped by status code, since there is no limit to the number of texts.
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

// The numbers of answers that have been checked.
struct Checked {
  uint64_t signatures = 0;
  uint64_t proofs = 0;
  uint64_t verdicts = 0;
  uint64_t verdicts_meant_to_fail = 0;
};

// The measurements of one level.
struct Level {
  // `rate` is the calls a second of an open loop, and unset for a closed loop.
  Level(std::optional<double> rate, Seconds duration, Clock::time_point start);

  // Counts a call that has ended.
  void Record(const Call& call);
  // Counts as failed the calls that were due and could not be sent.
  void RecordUnsent(uint64_t count, Clock::time_point due, const char* why);
  // Changes a call that was counted as ok to a wrong answer.
  void MarkWrong(const Call& call, const std::string& why);

  uint64_t FailuresOf(const std::string& kind) const;
  double ok_per_second() const { return PerSecond(total.ok); }
  double PerSecond(double amount) const;
  // Returns the time from the start to an element of `timeline`.
  Seconds StartOf(const Tally& tally) const {
    return (&tally - timeline.data()) * interval;
  }

  std::optional<double> rate;
  Clock::time_point start;
  // The time from the start to the last answer, or to the end of the duration
  // if that is later. Every call that is counted lies wholly inside.
  Seconds elapsed{0};

  Tally total;
  // The same calls, by operation and algorithm.
  std::map<std::pair<Op, std::string>, Tally> by_operation;
  // The same calls, by intervals of time. A call is counted in the interval
  // where it ended, and timed in the one where it was due.
  Seconds interval;
  std::vector<Tally> timeline;

  std::map<std::string, Failures> failures;
  // How long the calls that ended as RESOURCE_EXHAUSTED took to be refused.
  Histogram refusals;
  // With --retry: the calls that were made again, and how often in all.
  uint64_t retried = 0;
  uint64_t retries = 0;
  // The calls that an interrupt cancelled, which are neither ok nor failed.
  uint64_t abandoned = 0;
  Checked checked;
  // Why some answers could not be checked.
  absl::Status check_error;

  // How late the harness sent its calls, and the CPU time that it used.
  Histogram send_lag;
  Seconds cpu{0};
  Seconds busiest_thread_cpu{0};

  absl::StatusOr<ServerFigures> server =
      absl::FailedPreconditionError("nothing was measured");

 private:
  Tally& IntervalAt(Clock::time_point time);
  Tally& OperationOf(const Call& call);
};

// Returns the reasons why the level misses the thresholds or cannot be trusted.
// There are none if it passes.
std::vector<std::string> Problems(const Level& level, const Options& options);

// Says how the harness itself was the bottleneck, if it was. `cpus` is the
// number of CPUs that it may use.
std::optional<std::string> HarnessLimit(const Level& level,
                                        const Options& options, int cpus);

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_LEVEL_H_
