#include "client/programs/inputs.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/programs/files.h"
#include "client/programs/progress.h"
#include "common/text_file.h"
#include "core/base/hash.h"
#include "core/base/status_macros.h"
#include "core/formats/text_encoding.h"

namespace isosign::programs {
namespace {

constexpr size_t kMebibyte = 1 << 20;

absl::StatusOr<Bytes> DigestFile(DigestKind kind, const std::string& path) {
  const uint64_t size = SizeOfInput(path);
  Digester digester(kind);
  Progress progress;
  uint64_t done = 0;
  ISOSIGN_RETURN_IF_ERROR(ReadPieces(path, UINT64_MAX, [&](ByteView piece) {
    digester.Update(piece);
    done += piece.size();
    if (done < kMebibyte) return;
    progress.Show("Hashing", done / kMebibyte, size / kMebibyte, "MiB");
  }));
  return digester.Finish();
}

// Returns whether a key file is PEM in some encoding, and so is not a binary
// key. UTF-16 and UTF-32 put zero bytes between the letters.
bool IsMeantAsPem(ByteView file) {
  std::string text = ToString(file);
  std::erase(text, '\0');
  return absl::StrContains(text, "-----BEGIN");
}

}  // namespace

absl::Status CheckContext(const AlgorithmInfo& algorithm,
                          const std::string& context) {
  return Statement::FromMessage(algorithm, {}, AsBytes(context)).status();
}

absl::StatusOr<Statement> ReadStatement(const AlgorithmInfo& algorithm,
                                        const std::string& path,
                                        const std::string& context) {
  // Report a bad context before reading a long file.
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

absl::StatusOr<NamedDigest> ParseDigest(const std::string& text) {
  for (const DigestKind kind : {DigestKind::kSha256, DigestKind::kSha512}) {
    const std::string prefix = absl::StrCat(DigestName(kind), ":");
    if (!absl::StartsWithIgnoreCase(text, prefix)) continue;
    Bytes value =
        DecodeHex(AsBytes(text).subspan(prefix.size())).value_or(Bytes());
    if (value.size() == DigestSize(kind)) {
      return NamedDigest{kind, std::move(value)};
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "--digest: ", 2 * DigestSize(kind), " hex digits must follow \"",
        prefix, "\", and nothing else"));
  }
  return absl::InvalidArgumentError("--digest takes sha256:HEX or sha512:HEX");
}

absl::StatusOr<std::vector<PublicKey>> ReadPublicKeys(
    const std::string& path, const std::string& algorithm_name) {
  ISOSIGN_ASSIGN_OR_RETURN(const Bytes file, ReadFile(path, kMaxPemSize));
  auto keys = ParsePublicKeyFile(file, algorithm_name);
  if (keys.ok()) return keys;
  const absl::Status error = InFile(path, keys.status());
  return IsMeantAsPem(file) ? ExplainParseError(InputName(path), file, error)
                            : error;
}

}  // namespace isosign::programs
