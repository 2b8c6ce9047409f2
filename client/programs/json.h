// Formats JSON output. The library is slow to compile, so include this in as
// few translation units as possible.

#ifndef ISOSIGN_CLIENT_PROGRAMS_JSON_H_
#define ISOSIGN_CLIENT_PROGRAMS_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

namespace isosign::programs {

// A JSON value whose fields keep the order in which they were added.
using Json = nlohmann::ordered_json;

// Returns `json` as one line of ASCII, with no control characters. Bytes that
// are not UTF-8, as a file's name may have, are dropped.
inline std::string JsonText(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::ignore);
}

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_JSON_H_
