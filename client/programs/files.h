// Reads and writes the files that are named on a program's command line. A path
// may stand for an open stream, as streams.h describes.

#ifndef ISOSIGN_CLIENT_PROGRAMS_FILES_H_
#define ISOSIGN_CLIENT_PROGRAMS_FILES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <streambuf>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/tls.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"

namespace isosign::programs {

// Refuses, before any work, an input that cannot be read, a stream that would
// be read twice, and an output that cannot be written or is one of the inputs.
// The TLS files count as inputs, but need not exist, since only some commands
// read them. Empty paths are ignored.
absl::Status CheckPaths(std::vector<std::string> inputs,
                        const std::string& output, const TlsFiles& tls = {});

// Passes the first `limit` bytes of a file to `consume`, in pieces. Unlike
// stdio, it wipes its buffer afterwards.
absl::Status ReadPieces(const std::string& path, uint64_t limit,
                        const std::function<void(ByteView)>& consume);

// These read a file into memory. They stop after `limit` + 1 bytes, so that the
// caller can tell that a file is too long without holding all of it.
absl::StatusOr<Bytes> ReadFile(const std::string& path, size_t limit);
absl::StatusOr<Secret> ReadSecret(const std::string& path, size_t limit);

// Opens an input for a reader that seeks where the file allows it.
absl::StatusOr<std::unique_ptr<std::streambuf>> OpenInput(
    const std::string& path);

// Returns the size of an input, or 0 if that is unknown.
uint64_t SizeOfInput(const std::string& path);

// Returns whether writing to `path` would replace an existing file.
bool WouldReplace(const std::string& path);

// These write a file atomically, and refuse to write binary data to a terminal.
absl::Status WriteText(const std::string& path, const std::string& text);
absl::Status WriteBinary(const std::string& path, ByteView bytes);
// Writes a file with mode 0600. An existing file is ALREADY_EXISTS, unless
// `replace`.
absl::Status WriteSecret(const std::string& path, const Secret& secret,
                         bool replace);

// A sink takes the next piece of a file, and a producer passes every piece to
// it.

using Sink = std::function<absl::Status(ByteView)>;
using Producer = std::function<absl::Status(const Sink&)>;
// Writes a file that is too large to hold in memory, with mode 0600. If
// `produce` fails, an existing file is left as it was.
absl::Status WritePrivate(const std::string& path, const Producer& produce);

// Returns `status` with the input's name in front of its message.
absl::Status InFile(const std::string& path, const absl::Status& status);

// These return a path as messages show it, where "-" becomes "standard input"
// or "standard output".
std::string InputName(const std::string& path);
std::string OutputName(const std::string& path);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_FILES_H_
