#include "server/rpc/messages.h"

#include "absl/strings/str_cat.h"

namespace isosign::server {

v1::SecurityStatus SecurityStatusOf(const AlgorithmInfo& algorithm) {
  switch (algorithm.security) {
    case Security::kStandard:
      return v1::SECURITY_STATUS_STANDARD;
    case Security::kExperimental:
      return v1::SECURITY_STATUS_EXPERIMENTAL;
    case Security::kBroken:
      break;
  }
  return v1::SECURITY_STATUS_BROKEN;
}

absl::StatusOr<Statement> MakeStatement(const AlgorithmInfo& algorithm,
                                        const std::string* message,
                                        const v1::Digest& digest,
                                        const std::string& context) {
  if (message != nullptr) {
    if (algorithm.digest && message->size() > kMaxMessageSize) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the message has more than ", kMaxMessageSize >> 20,
          " MiB; send its ", DigestName(*algorithm.digest), " digest"));
    }
    return Statement::FromMessage(algorithm, AsBytes(*message),
                                  AsBytes(context));
  }
  if (digest.has_sha256()) {
    return Statement::FromDigest(algorithm, DigestKind::kSha256,
                                 AsBytes(digest.sha256()), AsBytes(context));
  }
  if (digest.has_sha512()) {
    return Statement::FromDigest(algorithm, DigestKind::kSha512,
                                 AsBytes(digest.sha512()), AsBytes(context));
  }
  return absl::InvalidArgumentError(
      "the request has neither a message nor a digest");
}

}  // namespace isosign::server
