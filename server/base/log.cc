#include "server/base/log.h"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "common/mutex.h"

namespace isosign::server {
namespace {

constexpr int kThrottledLinesPerSecond = 20;
constexpr int kMaxLogWaitMilliseconds = 250;

std::atomic<LogLevel> threshold = LogLevel::kInfo;

Mutex mutex;
// The number of lines that were dropped since the last one was written.
int64_t dropped ABSL_GUARDED_BY(mutex) = 0;
// Whether the reader of standard error has stopped reading.
bool stalled ABSL_GUARDED_BY(mutex) = false;
// The current second, and how many throttled lines were written in it.
int64_t second ABSL_GUARDED_BY(mutex) = 0;
int written ABSL_GUARDED_BY(mutex) = 0;

// Returns whether a line can be written without blocking. Calls log from gRPC's
// threads, which must not block. So a reader that has stalled is waited for
// once, briefly, and then its lines are dropped.
bool HasRoom() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
  pollfd out = {.fd = STDERR_FILENO, .events = POLLOUT};
  stalled = poll(&out, 1, stalled ? 0 : kMaxLogWaitMilliseconds) == 0;
  return !stalled;
}

void Write(LogLevel level, const char* event, LogFields fields)
    ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
  if (!HasRoom()) {
    ++dropped;
    return;
  }
  std::vector<LogField> all = {
      {"level", kLogLevelNames[static_cast<int>(level)]}, {"event", event}};
  all.insert(all.end(), fields);
  if (dropped > 0) all.emplace_back("dropped", std::exchange(dropped, 0));
  std::fputs(JsonLine(absl::Now(), all).c_str(), stderr);
}

}  // namespace

void SetLogLevel(LogLevel level) { threshold = level; }

bool IsLogged(LogLevel level) { return level >= threshold; }

void Log(LogLevel level, const char* event, LogFields fields) {
  if (!IsLogged(level)) return;
  const MutexLock lock(mutex);
  Write(level, event, fields);
}

void LogThrottled(LogLevel level, const char* event, LogFields fields) {
  if (!IsLogged(level)) return;
  const MutexLock lock(mutex);
  const int64_t now = absl::ToUnixSeconds(absl::Now());
  if (std::exchange(second, now) != now) written = 0;
  if (written == kThrottledLinesPerSecond) {
    ++dropped;
    return;
  }
  ++written;
  Write(level, event, fields);
}

}  // namespace isosign::server
