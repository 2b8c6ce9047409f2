// A line of either log.

#ifndef ISOSIGN_SERVER_BASE_JSON_LINE_H_
#define ISOSIGN_SERVER_BASE_JSON_LINE_H_

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "absl/time/time.h"

namespace isosign::server {

// A string may hold any bytes.
struct LogField {
  const char* name;
  std::variant<std::string, int64_t> value;
};

// An object of "time" and then `fields`, and a line feed. It is in ASCII alone,
// so that no caller's text can act on a terminal.
std::string JsonLine(absl::Time time, std::span<const LogField> fields);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_BASE_JSON_LINE_H_
