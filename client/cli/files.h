// The files that commands read and write. "-" is standard input or output.

#ifndef ISOSIGN_CLIENT_CLI_FILES_H_
#define ISOSIGN_CLIENT_CLI_FILES_H_

#include <cstddef>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/base/secret.h"
#include "core/schemes/statement.h"

namespace isosign::cli {

inline constexpr char kStandardStream[] = "-";

// Refuses, before any work, an input that cannot be read, standard input named
// twice, and an output that cannot be written or is one of the inputs. Empty
// paths are ignored.
absl::Status CheckPaths(const std::vector<std::string>& inputs,
                        const std::string& output);

// These stop after `limit` + 1 bytes, so that a file that is too long shows as
// such and costs no memory.
absl::StatusOr<Bytes> ReadFile(const std::string& path, size_t limit);
absl::StatusOr<Secret> ReadSecret(const std::string& path, size_t limit);

// For a reader that needs to seek.
absl::StatusOr<std::ifstream> OpenInput(const std::string& path);

absl::Status CheckContext(const AlgorithmInfo& algorithm,
                          const std::string& context);

// Hashes the file as a stream, with progress, if the algorithm signs digests.
absl::StatusOr<Statement> ReadStatement(const AlgorithmInfo& algorithm,
                                        const std::string& path,
                                        const std::string& context);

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

// The path, or "standard output".
std::string OutputName(const std::string& path);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_FILES_H_
