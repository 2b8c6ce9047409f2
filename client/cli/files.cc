#include "client/cli/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "client/cli/progress.h"
#include "common/descriptor.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/base/status_macros.h"

namespace isosign::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kPieceSize = 256 << 10;

std::string InputName(const std::string& path) {
  return path == kStandardStream ? "standard input" : path;
}

fs::path PathOfInput(const std::string& path) {
  return path == kStandardStream ? "/dev/stdin" : path;
}

absl::Status CannotRead(const std::string& path, int error = errno) {
  return absl::ErrnoToStatus(error, "cannot read " + InputName(path));
}

absl::Status CannotWrite(const std::string& path, int error = errno) {
  return absl::ErrnoToStatus(error, "cannot write " + OutputName(path));
}

// Hands `consume` the first `limit` bytes in pieces. The one buffer is wiped,
// which stdio's would not be.
absl::Status ReadPieces(const std::string& path, uint64_t limit,
                        const std::function<void(ByteView)>& consume) {
  const Descriptor file(path == kStandardStream ? dup(STDIN_FILENO)
                                                : open(path.c_str(), O_RDONLY));
  if (!file) return CannotRead(path);
  SecretVector<uint8_t> piece(std::min<uint64_t>(limit, kPieceSize));
  while (limit > 0) {
    const ssize_t size = TEMP_FAILURE_RETRY(
        read(*file, piece.data(), std::min<uint64_t>(limit, piece.size())));
    if (size < 0) return CannotRead(path);
    if (size == 0) break;
    consume(ByteView(piece).first(size));
    limit -= size;
  }
  return absl::OkStatus();
}

absl::StatusOr<Bytes> DigestFile(DigestKind kind, const std::string& path) {
  std::error_code unknown;
  const uint64_t size = fs::file_size(PathOfInput(path), unknown);
  Digester digester(kind);
  Progress progress;
  uint64_t done = 0;
  ISOSIGN_RETURN_IF_ERROR(ReadPieces(path, UINT64_MAX, [&](ByteView piece) {
    digester.Update(piece);
    done += piece.size();
    if (done < kMebibyte) return;
    progress.Show("Hashing", done / kMebibyte, unknown ? 0 : size / kMebibyte,
                  "MiB");
  }));
  return digester.Finish();
}

Sink SinkTo(const Descriptor& file, const std::string& path) {
  return [&file, &path](ByteView bytes) {
    return WriteAll(file, bytes) ? absl::OkStatus() : CannotWrite(path);
  };
}

Producer Whole(ByteView bytes) {
  return [bytes](const Sink& sink) { return sink(bytes); };
}

// Whether it is a device or a pipe, which is written to and never replaced.
bool IsStream(const std::string& path) {
  std::error_code ignored;
  return path == kStandardStream || fs::is_other(path, ignored);
}

// Where a write lands: a symbolic link is followed, not replaced.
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
  const Descriptor file(path == kStandardStream ? dup(STDOUT_FILENO)
                                                : open(path.c_str(), O_WRONLY));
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
  const fs::path draft =
      destination.parent_path() / (".isosign-" + Hex(FreshEntropy(8).Expose()));
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, options.mode));
  if (!file) return CannotWrite(path);
  const absl::Cleanup remover = [&] { unlink(draft.c_str()); };
  ISOSIGN_RETURN_IF_ERROR(produce(SinkTo(file, path)));
  if (fsync(*file) != 0) return CannotWrite(path);
  // Unlike rename, link fails if the name is taken.
  const auto publish = options.replace ? rename : link;
  if (publish(draft.c_str(), destination.c_str()) != 0) {
    if (errno != EEXIST) return CannotWrite(path);
    return absl::AlreadyExistsError(
        absl::StrCat(path, " exists already; --force replaces it"));
  }
  Sync(destination.parent_path());  // If not, the file is in place still.
  return absl::OkStatus();
}

absl::Status CheckOutput(const std::vector<std::string>& inputs,
                         const std::string& output) {
  if (output.empty() || IsStream(output)) return absl::OkStatus();
  std::error_code ignored;
  if (fs::is_directory(output, ignored)) return CannotWrite(output, EISDIR);
  if (access((Destination(output).parent_path() / ".").c_str(), W_OK) != 0) {
    return CannotWrite(output);
  }
  for (const std::string& input : inputs) {
    if (fs::equivalent(PathOfInput(input), output, ignored)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the output would overwrite the input ", output));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPaths(const std::vector<std::string>& inputs,
                        const std::string& output) {
  if (std::ranges::count(inputs, std::string(kStandardStream)) > 1) {
    return absl::InvalidArgumentError(
        "only one file can be \"-\", the standard input");
  }
  for (const std::string& input : inputs) {
    if (input.empty() || input == kStandardStream) continue;
    if (access(input.c_str(), R_OK) != 0) return CannotRead(input);
  }
  return CheckOutput(inputs, output);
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

absl::StatusOr<std::ifstream> OpenInput(const std::string& path) {
  std::error_code ignored;
  if (fs::is_directory(PathOfInput(path), ignored))
    return CannotRead(path, EISDIR);
  std::ifstream file(PathOfInput(path), std::ios::binary);
  if (!file) return CannotRead(path);
  return file;
}

absl::Status CheckContext(const AlgorithmInfo& algorithm,
                          const std::string& context) {
  return Statement::FromMessage(algorithm, {}, AsBytes(context)).status();
}

absl::StatusOr<Statement> ReadStatement(const AlgorithmInfo& algorithm,
                                        const std::string& path,
                                        const std::string& context) {
  // A bad context is worth knowing before a long file is read.
  ISOSIGN_RETURN_IF_ERROR(CheckContext(algorithm, context));
  if (!algorithm.digest) {
    ISOSIGN_ASSIGN_OR_RETURN(const Bytes message,
                             ReadFile(path, kMaxMessageSize));
    return Statement::FromMessage(algorithm, message, AsBytes(context));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const Bytes digest,
                           DigestFile(*algorithm.digest, path));
  return Statement::FromDigest(algorithm, *algorithm.digest, digest,
                               AsBytes(context));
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

std::string OutputName(const std::string& path) {
  return path == kStandardStream ? "standard output" : path;
}

}  // namespace isosign::cli
