#include "common/open_stream.h"

#include <filesystem>
#include <system_error>

#include "absl/strings/numbers.h"

namespace isosign {

std::optional<int> DescriptorNamedBy(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int kMaxLinks = 40;  // As many as Linux follows.

  // The links are followed one at a time, since the last one leads out of the
  // folder of descriptors, to whatever the descriptor is open on.
  std::error_code error;
  fs::path name = fs::absolute(path, error);
  for (int links = 0; links < kMaxLinks && !error; ++links) {
    const fs::path folder = name.parent_path();
    int descriptor = 0;
    if (absl::SimpleAtoi(name.filename().string(), &descriptor) &&
        (fs::equivalent(folder, "/proc/self/fd", error) ||
         fs::equivalent(folder, "/proc/thread-self/fd", error))) {
      return descriptor;
    }
    name = folder / fs::read_symlink(name, error);
  }
  return std::nullopt;
}

}  // namespace isosign
