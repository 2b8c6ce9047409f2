#include "server/handlers/messages.h"

#include "absl/strings/str_cat.h"

namespace isosign::server {
namespace {

absl::StatusOr<Statement> ReadStatement(const AlgorithmInfo& algorithm,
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

}  // namespace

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

void SetTime(absl::Time time, google::protobuf::Timestamp& out) {
  const timespec parts = absl::ToTimespec(time);
  out.set_seconds(parts.tv_sec);
  out.set_nanos(static_cast<int32_t>(parts.tv_nsec));
}

absl::Time TimeOf(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) +
         absl::Nanoseconds(time.nanos());
}

void Summarize(const StoredKey& key, v1::Key& out) {
  out.set_name(key.name);
  SetAlgorithmByName(key.algorithm, out);
  out.set_current_version(key.current_version);
  SetTime(key.created, *out.mutable_create_time());
}

void Describe(const Key& key, v1::Key& out) {
  Summarize(key.record(), out);
  for (const KeyVersion& version : key.versions()) {
    v1::KeyVersion& entry = *out.add_versions();
    entry.set_version(version.number);
    entry.set_fingerprint(ToString(version.fingerprint));
    SetLifecycle(version, entry);
  }
}

absl::Status CheckPageToken(const std::string& token) {
  if (token.empty() || CheckKeyName(token).ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the page token did not come from an earlier page");
}

absl::StatusOr<Statement> MakeStatement(Call& call,
                                        const AlgorithmInfo& algorithm,
                                        const std::string* message,
                                        const v1::Digest& digest,
                                        const std::string& context) {
  ISOSIGN_ASSIGN_OR_RETURN(Statement statement,
                           ReadStatement(algorithm, message, digest, context));
  if (call.resources().audit != nullptr) {
    const DigestKind kind = algorithm.digest.value_or(DigestKind::kSha256);
    const ByteView data = statement.data();
    call.audit_entry().digest =
        absl::StrCat(DigestName(kind), ":",
                     algorithm.digest ? Hex(data) : Hex(Digest(kind, data)));
    call.audit_entry().context = context;
  }
  return statement;
}

}  // namespace isosign::server
