#include "server/log.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace isosign::server {
namespace {

constexpr int kThrottledLinesPerSecond = 20;

std::atomic<LogLevel> threshold = LogLevel::kInfo;

void Write(LogLevel level, const char* event, LogFields fields,
           int64_t dropped) {
  std::vector<LogField> all = {
      {"level", kLogLevelNames[static_cast<int>(level)]}, {"event", event}};
  all.insert(all.end(), fields);
  if (dropped > 0) all.emplace_back("dropped", dropped);
  std::fputs(JsonLine(absl::Now(), all).c_str(), stderr);
}

}  // namespace

void SetLogLevel(LogLevel level) { threshold = level; }

bool IsLogged(LogLevel level) { return level >= threshold; }

void Log(LogLevel level, const char* event, LogFields fields) {
  if (IsLogged(level)) Write(level, event, fields, 0);
}

void LogThrottled(LogLevel level, const char* event, LogFields fields) {
  if (!IsLogged(level)) return;
  static std::mutex mutex;
  static int64_t second = 0;
  static int written = 0;
  static int64_t dropped = 0;

  const std::lock_guard lock(mutex);
  const int64_t now = absl::ToUnixSeconds(absl::Now());
  if (std::exchange(second, now) != now) written = 0;
  if (written == kThrottledLinesPerSecond) {
    ++dropped;
    return;
  }
  ++written;
  Write(level, event, fields, std::exchange(dropped, 0));
}

}  // namespace isosign::server
