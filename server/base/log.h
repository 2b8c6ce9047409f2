// The log: one JSON object a line, on standard error.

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

// `event` is a fixed name, for machines to match.
void Log(LogLevel level, const char* event, LogFields fields = {});

// For events that outsiders can cause. Writes at most 20 lines a second for all
// such events together; the next line counts those that were "dropped".
void LogThrottled(LogLevel level, const char* event, LogFields fields);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_BASE_LOG_H_
