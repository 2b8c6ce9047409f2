// The files that commands read and write. A path may stand for an open stream,
// as streams.h describes.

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

// Hands `consume` the first `limit` bytes in pieces. The one buffer is wiped,
// which stdio's would not be.
absl::Status ReadPieces(const std::string& path, uint64_t limit,
                        const std::function<void(ByteView)>& consume);

// These stop after `limit` + 1 bytes, so that a file that is too long shows as
// such and costs no memory.
absl::StatusOr<Bytes> ReadFile(const std::string& path, size_t limit);
absl::StatusOr<Secret> ReadSecret(const std::string& path, size_t limit);

// Opens an input for a reader that seeks where the file allows it.
absl::StatusOr<std::unique_ptr<std::streambuf>> OpenInput(
    const std::string& path);

// The size of an input, or 0 if that is unknown.
uint64_t SizeOfInput(const std::string& path);

// Whether writing to `path` would take the place of an existing file.
bool WouldReplace(const std::string& path);

// These write a file whole or not at all, and keep binary data off a terminal.
absl::Status WriteText(const std::string& path, const std::string& text);
absl::Status WriteBinary(const std::string& path, ByteView bytes);
// The mode is 0600. An existing file is ALREADY_EXISTS, unless `replace`.
absl::Status WriteSecret(const std::string& path, const Secret& secret,
                         bool replace);

// For a file too large to hold: `produce` gives it in pieces to a sink. The
// mode is 0600. If `produce` fails, an existing file is left as it was.
using Sink = std::function<absl::Status(ByteView)>;
using Producer = std::function<absl::Status(const Sink&)>;
absl::Status WritePrivate(const std::string& path, const Producer& produce);

// `status`, with the file that it is about.
absl::Status InFile(const std::string& path, const absl::Status& status);

// The path, or for "-" the words "standard input" or "standard output".
std::string InputName(const std::string& path);
std::string OutputName(const std::string& path);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_FILES_H_
