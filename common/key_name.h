// Defines the valid names of keys, for both the store and the policy.

#ifndef ISOSIGN_COMMON_KEY_NAME_H_
#define ISOSIGN_COMMON_KEY_NAME_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"

namespace isosign {

inline constexpr size_t kMaxKeyNameSize = 128;

// Returns INVALID_ARGUMENT, with the rule, for a name that no key can have. A
// name that passes is safe to repeat in a message.
absl::Status CheckKeyName(const std::string& name);

// The names from `first` to `last` in byte order, both included.
struct NameRange {
  std::string first;
  std::string last;

  // No key's name has a byte as great as '~'.
  static NameRange WithPrefix(const std::string& prefix) {
    return {prefix, prefix + "~"};
  }
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_KEY_NAME_H_
