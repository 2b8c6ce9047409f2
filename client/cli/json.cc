#include "client/cli/json.h"

#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/check.h"

namespace isosign::cli {

Json::Json(const std::string& text) : text_() {
  // Protobuf drops bytes that are not UTF-8, and would log that it did.
  const google::protobuf::LogSilencer quiet;
  google::protobuf::StringValue value;
  value.set_value(text);
  ISOSIGN_CHECK(
      google::protobuf::util::MessageToJsonString(value, &text_).ok());
}

Json::Json(double number) : text_(absl::StrCat(number)) {}

Json::Json(const std::vector<Json>& items) {
  const auto append = [](std::string* out, const Json& item) {
    out->append(item.text_);
  };
  text_ = absl::StrCat("[", absl::StrJoin(items, ", ", append), "]");
}

Json Json::Object(std::initializer_list<Field> fields) {
  Json object;
  object.text_ = "{}";
  for (const auto& [name, value] : fields) object.Add(name, value);
  return object;
}

Json& Json::Add(const char* name, const Json& value) {
  text_.pop_back();
  absl::StrAppend(&text_, text_ == "{" ? "\"" : ", \"", name,
                  "\": ", value.text_, "}");
  return *this;
}

}  // namespace isosign::cli
