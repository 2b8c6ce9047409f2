#include "client/programs/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/open_stream.h"

namespace isosign::programs {
namespace {

// Identifies the file that a path or a descriptor leads to.
struct FileIdentity {
  dev_t device;
  ino_t inode;
  // Whether it is a pipe or a socket, whose data can be read only once.
  bool is_pipe;

  bool operator==(const FileIdentity&) const = default;
};

// Converts the result of stat. A terminal or /dev/null gets no identity, since
// it stores nothing and so is safe to share.
std::optional<FileIdentity> IdentityFrom(int result, const struct stat& info) {
  if (result != 0 || S_ISCHR(info.st_mode)) return std::nullopt;
  return FileIdentity{info.st_dev, info.st_ino,
                      S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode)};
}

std::optional<FileIdentity> IdentityOf(int descriptor) {
  struct stat info{};
  return IdentityFrom(fstat(descriptor, &info), info);
}

// "-" stands for the descriptor `standard`.
std::optional<FileIdentity> IdentityOf(const std::string& path, int standard) {
  if (path == kStandardStream) return IdentityOf(standard);
  struct stat info{};
  return IdentityFrom(stat(path.c_str(), &info), info);
}

std::optional<int> NamedStream(const std::string& path, int standard) {
  return path == kStandardStream ? standard : DescriptorNamedBy(path);
}

}  // namespace

std::optional<int> InputStreamOf(const std::string& path) {
  if (const auto named = NamedStream(path, STDIN_FILENO)) return named;
  // Opening a FIFO again would wait for a writer that may have come and gone.
  const auto file = IdentityOf(path, STDIN_FILENO);
  if (file && file->is_pipe && file == IdentityOf(STDIN_FILENO)) {
    return STDIN_FILENO;
  }
  return std::nullopt;
}

std::optional<int> OutputStreamOf(const std::string& path) {
  if (const auto named = NamedStream(path, STDOUT_FILENO)) return named;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (WritesTo(path, descriptor)) return descriptor;
  }
  return std::nullopt;
}

bool IsInherited(int descriptor, int access) {
  // A descriptor that closes on exec cannot have come through one.
  if (fcntl(descriptor, F_GETFD) != 0) return false;
  const int mode = fcntl(descriptor, F_GETFL) & O_ACCMODE;
  return mode == access || mode == O_RDWR;
}

bool ShareInputStream(const std::string& first, const std::string& second) {
  const std::optional<int> stream = InputStreamOf(first);
  if (stream && stream == InputStreamOf(second)) return true;
  const auto file = IdentityOf(first, STDIN_FILENO);
  return file && file->is_pipe && file == IdentityOf(second, STDIN_FILENO);
}

bool WritesTo(const std::string& path, int descriptor) {
  if (NamedStream(path, STDOUT_FILENO) == descriptor) return true;
  const auto file = IdentityOf(path, STDOUT_FILENO);
  return file && file == IdentityOf(descriptor);
}

Console ConsoleBeside(const std::vector<std::string>& outputs) {
  const auto if_free = [&](FILE* stream) {
    const auto takes_it = [&](const std::string& path) {
      return !path.empty() && WritesTo(path, fileno(stream));
    };
    return std::ranges::any_of(outputs, takes_it) ? nullptr : stream;
  };
  FILE* out = if_free(stdout);
  FILE* err = if_free(stderr);
  return {.results = out != nullptr ? out : err,
          .messages = err != nullptr ? err : out};
}

}  // namespace isosign::programs
