#include "client/programs/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ext/stdio_filebuf.h>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "client/programs/streams.h"
#include "common/descriptor.h"
#include "common/open_stream.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"

namespace isosign::programs {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPieceSize = 256 << 10;

fs::path PathOfInput(const std::string& path) {
  return path == kStandardStream ? "/dev/stdin" : path;
}

absl::Status CannotRead(const std::string& path, int error = errno) {
  return absl::ErrnoToStatus(error, "cannot read " + InputName(path));
}

absl::Status CannotWrite(const std::string& path, int error = errno) {
  return absl::ErrnoToStatus(error, "cannot write " + OutputName(path));
}

// Opens `path`, or duplicates the stream that it stands for. On failure it
// gives -1, and leaves the cause in errno.
int Open(const std::string& path, int access) {
  const std::optional<int> stream =
      access == O_RDONLY ? InputStreamOf(path) : OutputStreamOf(path);
  if (!stream) return open(path.c_str(), access | O_CLOEXEC);
  if (IsInherited(*stream, access)) return fcntl(*stream, F_DUPFD_CLOEXEC, 0);
  errno = EBADF;
  return -1;
}

// Says whether to repeat a read or write that has just failed. It waits first
// if the stream is not ready, since a parent may have left it non-blocking.
bool WaitUntilReady(const Descriptor& file, int16_t event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{.fd = *file, .events = event};
  return TEMP_FAILURE_RETRY(poll(&wanted, 1, /*timeout=*/-1)) > 0;
}

Sink SinkTo(const Descriptor& file, const std::string& path) {
  return [&file, &path](ByteView bytes) {
    while (!bytes.empty()) {
      const ssize_t size = write(*file, bytes.data(), bytes.size());
      if (size >= 0) {
        bytes = bytes.subspan(size);
      } else if (!WaitUntilReady(file, POLLOUT)) {
        return CannotWrite(path);
      }
    }
    return absl::OkStatus();
  };
}

Producer Whole(ByteView bytes) {
  return [bytes](const Sink& sink) { return sink(bytes); };
}

// Returns whether `path` is an open stream, a device or a pipe, which is
// written to and never replaced.
bool IsStream(const std::string& path) {
  std::error_code ignored;
  return OutputStreamOf(path) || fs::is_other(path, ignored);
}

// Returns the path to write to, so that a symbolic link is followed and not
// replaced.
fs::path Destination(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::canonical(path, error);
  return error ? fs::path(".") / path : resolved;
}

struct WriteOptions {
  bool binary = true;
  mode_t mode = 0666;
  bool replace = true;
};

absl::Status WriteStream(const std::string& path, const Producer& produce,
                         const WriteOptions& options) {
  const Descriptor file(Open(path, O_WRONLY));
  if (!file) return CannotWrite(path);
  if (options.binary && isatty(*file) == 1) {
    return absl::InvalidArgumentError(
        "the output is binary and would garble the terminal; redirect it, or "
        "give --out a file");
  }
  return produce(SinkTo(file, path));
}

absl::Status Write(const std::string& path, const Producer& produce,
                   const WriteOptions& options) {
  if (IsStream(path)) return WriteStream(path, produce, options);
  const fs::path destination = Destination(path);
  const fs::path temporary =
      destination.parent_path() / (".isosign-" + Hex(FreshEntropy(8).Expose()));
  const Descriptor file(
      open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, options.mode));
  if (!file) return CannotWrite(path);
  const absl::Cleanup remover = [&] { unlink(temporary.c_str()); };
  ISOSIGN_RETURN_IF_ERROR(produce(SinkTo(file, path)));
  if (fsync(*file) != 0) return CannotWrite(path);
  // Unlike rename, link fails if the name is taken.
  const auto publish = options.replace ? rename : link;
  if (publish(temporary.c_str(), destination.c_str()) != 0) {
    if (errno != EEXIST) return CannotWrite(path);
    return absl::AlreadyExistsError(
        absl::StrCat(path, " exists already; --force replaces it"));
  }
  // A failure is ignored, since the file is already in place.
  Sync(destination.parent_path());
  return absl::OkStatus();
}

absl::Status CheckInput(const std::string& path) {
  if (const std::optional<int> stream = InputStreamOf(path)) {
    return IsInherited(*stream, O_RDONLY) ? absl::OkStatus()
                                          : CannotRead(path, EBADF);
  }
  return access(path.c_str(), R_OK) == 0 ? absl::OkStatus() : CannotRead(path);
}

absl::Status CheckReadOnce(const std::vector<std::string>& inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!ShareInputStream(inputs[i], inputs[j])) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("only one file can be ", InputName(inputs[j]),
                       ", since a stream can be read only once"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOutput(const std::vector<std::string>& inputs,
                         const std::string& output) {
  std::error_code ignored;
  // Only a named file is checked, since a stream may append to an input.
  if (output != kStandardStream && !DescriptorNamedBy(output) &&
      fs::is_regular_file(output, ignored)) {
    for (const std::string& input : inputs) {
      if (fs::equivalent(PathOfInput(input), output, ignored)) {
        return absl::InvalidArgumentError(
            absl::StrCat("the output would overwrite the input ", output));
      }
    }
  }
  if (const std::optional<int> stream = OutputStreamOf(output)) {
    return IsInherited(*stream, O_WRONLY) ? absl::OkStatus()
                                          : CannotWrite(output, EBADF);
  }
  if (IsStream(output)) return absl::OkStatus();
  if (fs::is_directory(output, ignored)) return CannotWrite(output, EISDIR);
  if (access((Destination(output).parent_path() / ".").c_str(), W_OK) != 0) {
    return CannotWrite(output);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPaths(std::vector<std::string> inputs,
                        const std::string& output, const TlsFiles& tls) {
  std::erase(inputs, "");
  for (const std::string& input : inputs) {
    ISOSIGN_RETURN_IF_ERROR(CheckInput(input));
  }
  // One path may serve as several TLS files, and is then read once.
  for (const std::string& path : std::set{tls.cert, tls.key, tls.ca}) {
    if (!path.empty()) inputs.push_back(path);
  }
  ISOSIGN_RETURN_IF_ERROR(CheckReadOnce(inputs));
  return output.empty() ? absl::OkStatus() : CheckOutput(inputs, output);
}

absl::Status ReadPieces(const std::string& path, uint64_t limit,
                        const std::function<void(ByteView)>& consume) {
  const Descriptor file(Open(path, O_RDONLY));
  if (!file) return CannotRead(path);
  SecretVector<uint8_t> piece(std::min<uint64_t>(limit, kPieceSize));
  while (limit > 0) {
    const ssize_t size =
        read(*file, piece.data(), std::min<uint64_t>(limit, piece.size()));
    if (size == 0) break;
    if (size > 0) {
      consume(ByteView(piece).first(size));
      limit -= size;
    } else if (!WaitUntilReady(file, POLLIN)) {
      return CannotRead(path);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Bytes> ReadFile(const std::string& path, size_t limit) {
  Bytes bytes;
  ISOSIGN_RETURN_IF_ERROR(ReadPieces(
      path, limit + 1, [&](ByteView piece) { Append(bytes, piece); }));
  return bytes;
}

absl::StatusOr<Secret> ReadSecret(const std::string& path, size_t limit) {
  Secret secret;
  ISOSIGN_RETURN_IF_ERROR(ReadPieces(
      path, limit + 1, [&](ByteView piece) { secret.Append(piece); }));
  return secret;
}

absl::StatusOr<std::unique_ptr<std::streambuf>> OpenInput(
    const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(PathOfInput(path), ignored)) {
    return CannotRead(path, EISDIR);
  }
  const int file = Open(path, O_RDONLY);
  if (file < 0) return CannotRead(path);
  // The buffer closes the descriptor.
  return std::make_unique<__gnu_cxx::stdio_filebuf<char>>(
      file, std::ios::in | std::ios::binary);
}

uint64_t SizeOfInput(const std::string& path) {
  std::error_code unknown;
  const uint64_t size = fs::file_size(PathOfInput(path), unknown);
  return unknown ? 0 : size;
}

bool WouldReplace(const std::string& path) {
  std::error_code ignored;
  return !IsStream(path) && fs::is_regular_file(path, ignored);
}

absl::Status WriteText(const std::string& path, const std::string& text) {
  return Write(path, Whole(AsBytes(text)), {.binary = false});
}

absl::Status WriteBinary(const std::string& path, ByteView bytes) {
  return Write(path, Whole(bytes), {});
}

absl::Status WriteSecret(const std::string& path, const Secret& secret,
                         bool replace) {
  return Write(path, Whole(secret.Expose()),
               {.mode = 0600, .replace = replace});
}

absl::Status WritePrivate(const std::string& path, const Producer& produce) {
  return Write(path, produce, {.mode = 0600});
}

absl::Status InFile(const std::string& path, const absl::Status& status) {
  return {status.code(), absl::StrCat(InputName(path), ": ", status.message())};
}

std::string InputName(const std::string& path) {
  return path == kStandardStream ? "standard input" : path;
}

std::string OutputName(const std::string& path) {
  return path == kStandardStream ? "standard output" : path;
}

}  // namespace isosign::programs
