// Formats one line of the server's log or of the audit log.

#ifndef ISOSIGN_SERVER_BASE_JSON_LINE_H_
#define ISOSIGN_SERVER_BASE_JSON_LINE_H_

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "absl/time/time.h"

namespace isosign::server {

// One field of a line. A string value may hold any bytes.
struct LogField {
  const char* name;
  std::variant<std::string, int64_t> value;
};

// Returns a JSON object with "time" and then `fields`, followed by a line feed.
// It is all ASCII, so that a caller's text cannot control a terminal.
std::string JsonLine(absl::Time time, std::span<const LogField> fields);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_BASE_JSON_LINE_H_
