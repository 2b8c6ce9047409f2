// Writes the server's log, which is one JSON object per line on standard error.

#ifndef ISOSIGN_SERVER_BASE_LOG_H_
#define ISOSIGN_SERVER_BASE_LOG_H_

#include <initializer_list>

#include "server/base/json_line.h"

namespace isosign::server {

enum class LogLevel { kDebug, kInfo, kWarning, kError };
inline constexpr const char* kLogLevelNames[] = {"debug", "info", "warning",
                                                 "error"};

using LogFields = std::initializer_list<LogField>;

void SetLogLevel(LogLevel level);
bool IsLogged(LogLevel level);

// Writes one line. `event` is a fixed name, for programs to match.
void Log(LogLevel level, const char* event, LogFields fields = {});

// Logs an event that outsiders can cause. At most 20 lines a second are written
// for all such events together, and the next line counts those that were
// "dropped".
void LogThrottled(LogLevel level, const char* event, LogFields fields);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_BASE_LOG_H_
