// JSON output whose fields keep the order in which they were added.

#ifndef ISOSIGN_CLIENT_CLI_JSON_H_
#define ISOSIGN_CLIENT_CLI_JSON_H_

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace isosign::cli {

class Json {
 public:
  using Field = std::pair<const char*, Json>;

  Json() = default;  // null
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  Json(double number);
  Json(const std::vector<Json>& items);

  static Json Object(std::initializer_list<Field> fields);

  // For an object.
  Json& Add(const char* name, const Json& value);

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_JSON_H_
