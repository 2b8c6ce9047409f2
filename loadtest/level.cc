#include "loadtest/level.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "loadtest/format.h"

namespace isosign::load {
namespace {

constexpr int kIntervals = 80;
constexpr Seconds kShortestInterval{0.1};

// A thread that works for this much of the time makes calls queue behind it.
constexpr double kBusyThread = 0.8;
// Sending late matters once it is long, and a real part of the latency.
constexpr Seconds kLongLag{0.01};
constexpr double kLagShare = 0.25;
// The share of a machine that the harness may take from a local server without
// a warning.
constexpr double kMachineShare = 0.25;

bool IsLoopback(const std::string& address) {
  const std::string server = address.substr(address.rfind('/') + 1);
  return server.starts_with("127.") || server.starts_with("localhost:") ||
         server.starts_with("[::1]");
}

}  // namespace

Level::Level(std::optional<double> rate, Seconds duration,
             Clock::time_point start)
    : rate(rate),
      start(start),
      interval(std::max(duration / kIntervals, kShortestInterval)) {}

void Level::Record(const Call& call) {
  const bool ok = call.status.ok() && call.fault.empty();
  elapsed = std::max<Seconds>(elapsed, call.ended - start);
  Tally& operation = OperationOf(call);
  for (Tally* tally : {&total, &operation, &IntervalAt(call.ended)}) {
    ++(ok ? tally->ok : tally->failed);
  }
  if (call.status.ok() || absl::IsDeadlineExceeded(call.status)) {
    for (Tally* tally : {&total, &operation, &IntervalAt(call.due)}) {
      tally->latency.Add(call.ended - call.due);
    }
  }
  if (absl::IsResourceExhausted(call.status)) {
    refusals.Add(call.ended - call.due);
  }
  retried += call.repeats > 0;
  retries += call.repeats;
  if (!call.status.ok()) {
    return failures[absl::StatusCodeToString(call.status.code())].Add(
        1, std::string(call.status.message()));
  }
  if (!call.fault.empty()) failures[kWrongAnswer].Add(1, call.fault);
  if (call.op == Op::kVerify) {
    ++checked.verdicts;
    checked.verdicts_meant_to_fail += call.message != 0;
  }
}

void Level::RecordUnsent(uint64_t count, Clock::time_point due,
                         const char* why) {
  total.failed += count;
  IntervalAt(due).failed += count;
  failures[kNotSent].Add(count, why);
}

void Level::MarkWrong(const Call& call, const std::string& why) {
  for (Tally* tally : {&total, &OperationOf(call), &IntervalAt(call.ended)}) {
    --tally->ok;
    ++tally->failed;
  }
  failures[kWrongAnswer].Add(1, why);
}

uint64_t Level::FailuresOf(const std::string& kind) const {
  const auto found = failures.find(kind);
  return found == failures.end() ? 0 : found->second.count;
}

double Level::PerSecond(double amount) const {
  return elapsed.count() > 0 ? amount / elapsed.count() : 0;
}

Tally& Level::IntervalAt(Clock::time_point time) {
  const auto index = static_cast<size_t>((time - start) / interval);
  if (index >= timeline.size()) timeline.resize(index + 1);
  return timeline[index];
}

Tally& Level::OperationOf(const Call& call) {
  return by_operation[{call.op, call.target->algorithm().name}];
}

std::vector<std::string> Problems(const Level& level, const Options& options) {
  std::vector<std::string> problems;
  const auto add = [&problems](const auto&... pieces) {
    problems.push_back(absl::StrCat(pieces...));
  };
  const uint64_t wrong = level.FailuresOf(kWrongAnswer);
  if (wrong > 0) {
    add("wrong answers (", Count(wrong),
        "): ", level.failures.at(kWrongAnswer).example);
  }
  if (!level.check_error.ok()) {
    add("answers could not be checked: ", level.check_error.message());
  }
  const uint64_t calls = level.total.ok + level.total.failed;
  if (level.total.failed - wrong > options.max_failed_share * calls) {
    add(Count(level.total.failed), " of ", Count(calls), " calls failed",
        level.refusals.count() > 0
            ? absl::StrCat(" (", Count(level.refusals.count()),
                           " were refused)")
            : "",
        ", and --max-failed-share is ", options.max_failed_share);
  } else if (level.total.ok == 0 && wrong == 0) {
    add("no call succeeded");
  }
  const Seconds p99 = level.total.latency.Percentile(99);
  if (options.max_p99 && p99 > *options.max_p99) {
    add("p99 is ", Time(p99), ", above --max-p99 ", Time(*options.max_p99));
  }
  return problems;
}

std::optional<std::string> HarnessLimit(const Level& level,
                                        const Options& options, int cpus) {
  if (const uint64_t unsent = level.FailuresOf(kNotSent); unsent > 0) {
    return absl::StrCat(Count(unsent), " calls were not sent: ",
                        level.failures.at(kNotSent).example);
  }
  const Seconds lag = level.send_lag.Percentile(99);
  if (lag > kLongLag && lag > kLagShare * level.total.latency.Percentile(99)) {
    return absl::StrCat("it sent 1% of the calls at least ", Time(lag),
                        " late, which their latency includes");
  }
  // In a very short level, most of the CPU time goes on starting it.
  if (level.elapsed < kShortestInterval) return std::nullopt;
  const double busiest = level.PerSecond(level.busiest_thread_cpu.count());
  if (busiest > kBusyThread) {
    return absl::StrFormat(
        "one of its threads was busy %.0f%% of the time; run several copies",
        100 * busiest);
  }
  const double share = level.PerSecond(level.cpu.count()) / cpus;
  if (IsLoopback(options.client.server) && share > kMachineShare) {
    return absl::StrFormat(
        "it took %.0f%% of the CPU time of the machine that it shares with the "
        "server",
        100 * share);
  }
  return std::nullopt;
}

}  // namespace isosign::load
