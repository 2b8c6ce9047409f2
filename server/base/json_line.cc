#include "server/base/json_line.h"

#include <nlohmann/json.hpp>

namespace isosign::server {

std::string JsonLine(absl::Time time, std::span<const LogField> fields) {
  using Json = nlohmann::ordered_json;
  Json line;
  line["time"] =
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone());
  for (const LogField& field : fields) {
    std::visit([&](const auto& value) { line[field.name] = value; },
               field.value);
  }
  return line.dump(-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace) +
         "\n";
}

}  // namespace isosign::server
