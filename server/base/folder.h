// Creates the folders for the server's own files.

#ifndef ISOSIGN_SERVER_BASE_FOLDER_H_
#define ISOSIGN_SERVER_BASE_FOLDER_H_

#include <filesystem>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace isosign::server {

// Creates a folder with mode 0700, unless it exists. An error names `flag`, the
// setting that asked for it.
inline absl::Status MakePrivateFolder(const std::filesystem::path& path,
                                      const char* flag) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::create_directories(path, error)) {
    fs::permissions(path, fs::perms::owner_all, error);
  }
  return absl::ErrnoToStatus(
      error.value(),
      absl::StrCat("cannot make the folder ", path.string(), " (", flag, ")"));
}

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_BASE_FOLDER_H_
