#include "client/programs/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/open_stream.h"

namespace isosign::programs {
namespace {

// What a path or a descriptor leads to.
struct FileIdentity {
  dev_t device;
  ino_t inode;
  bool is_pipe;  // Or a socket. What is read from it is gone.

  bool operator==(const FileIdentity&) const = default;
};

// A terminal or /dev/null is given none: it keeps nothing, so sharing it spoils
// nothing.
std::optional<FileIdentity> IdentityFrom(int result, const struct stat& facts) {
  if (result != 0 || S_ISCHR(facts.st_mode)) return std::nullopt;
  return FileIdentity{facts.st_dev, facts.st_ino,
                      S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode)};
}

std::optional<FileIdentity> IdentityOf(int descriptor) {
  struct stat facts{};
  return IdentityFrom(fstat(descriptor, &facts), facts);
}

// "-" stands for the descriptor `standard`.
std::optional<FileIdentity> IdentityOf(const std::string& path, int standard) {
  if (path == kStandardStream) return IdentityOf(standard);
  struct stat facts{};
  return IdentityFrom(stat(path.c_str(), &facts), facts);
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
