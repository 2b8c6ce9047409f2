// JSON output. The library is slow to compile, so each program includes this in
// one unit only.

#ifndef ISOSIGN_CLIENT_PROGRAMS_JSON_H_
#define ISOSIGN_CLIENT_PROGRAMS_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

namespace isosign::programs {

// Its fields keep the order in which they were added.
using Json = nlohmann::ordered_json;

// Gives one line of ASCII, which cannot steer a terminal. Bytes that are not
// UTF-8, as a file's name may have, are dropped.
inline std::string JsonText(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::ignore);
}

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_JSON_H_
