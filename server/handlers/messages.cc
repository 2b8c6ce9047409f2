#include "server/handlers/messages.h"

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

}  // namespace isosign::server
