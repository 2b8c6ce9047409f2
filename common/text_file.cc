#include "common/text_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "core/base/openssl.h"

namespace isosign {
namespace {

constexpr size_t kMaxSize = 1 << 20;
constexpr uint8_t kByteOrderMark[] = {0xef, 0xbb, 0xbf};

}  // namespace

absl::StatusOr<Secret> ReadTextFile(const std::string& path) {
  const std::string failure = absl::StrCat("cannot read ", path);
  const Owned<FILE, std::fclose> file(std::fopen(path.c_str(), "rbe"));
  if (!file) return absl::ErrnoToStatus(errno, failure);
  // The C library would not wipe a buffer of its own.
  std::setvbuf(file.get(), nullptr, _IONBF, 0);

  Secret text;
  Secret block(4096);
  while (!std::feof(file.get())) {
    const size_t size =
        std::fread(block.ExposeMutable().data(), 1, block.size(), file.get());
    if (std::ferror(file.get())) return absl::ErrnoToStatus(errno, failure);
    text.Append(block.Expose().first(size));
    if (text.size() > kMaxSize) {
      return absl::InvalidArgumentError(
          absl::StrCat(failure, ": it has more than 1 MiB"));
    }
  }
  const ByteView bytes = text.Expose();
  if (bytes.size() >= 3 && std::ranges::equal(bytes.first(3), kByteOrderMark)) {
    return Secret(bytes.subspan(3));
  }
  return text;
}

}  // namespace isosign
