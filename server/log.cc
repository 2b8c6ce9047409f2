#include "server/log.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace isosign::server {
namespace {

constexpr int kThrottledLinesPerSecond = 20;

std::atomic<LogLevel> threshold = LogLevel::kInfo;

void Write(LogLevel level, const char* event, LogFields fields,
           int64_t dropped) {
  using Json = nlohmann::ordered_json;
  Json line;
  line["time"] = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                                  absl::UTCTimeZone());
  line["level"] = kLogLevelNames[static_cast<int>(level)];
  line["event"] = event;
  for (const LogField& field : fields) {
    std::visit([&](const auto& value) { line[field.name] = value; },
               field.value);
  }
  if (dropped > 0) line["dropped"] = dropped;
  // ASCII alone, so that no caller's text can act on a terminal.
  const std::string text =
      line.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  std::fputs((text + "\n").c_str(), stderr);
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
