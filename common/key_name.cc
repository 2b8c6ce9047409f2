#include "common/key_name.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace isosign {

absl::Status CheckKeyName(const std::string& name) {
  if (name.empty() || name.size() > kMaxKeyNameSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("the key name has ", name.size(),
                     " bytes; it must have from 1 to ", kMaxKeyNameSize));
  }
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-' ||
           c == '/';
  };
  if (!absl::ascii_isalnum(name[0]) || !std::ranges::all_of(name, allowed)) {
    return absl::InvalidArgumentError(
        "a key name has only ASCII letters, digits, '.', '_', '-' and '/', and "
        "starts with a letter or a digit");
  }
  return absl::OkStatus();
}

}  // namespace isosign
