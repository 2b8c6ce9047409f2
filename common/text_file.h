// Small text files that people write: settings, certificates and keys.

#ifndef ISOSIGN_COMMON_TEXT_FILE_H_
#define ISOSIGN_COMMON_TEXT_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/base/secret.h"

namespace isosign {

// The file without its byte order mark. It may have at most 1 MiB. The error
// names the path, and is NOT_FOUND if there is no such file.
absl::StatusOr<Secret> ReadTextFile(const std::string& path);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_TEXT_FILE_H_
