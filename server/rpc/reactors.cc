#include "server/rpc/reactors.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include "absl/strings/ascii.h"
#include "common/wire.h"
#include "core/base/check.h"

namespace isosign::server {

using Context = grpc::CallbackServerContext;

std::string CallerOf(const Context& context) {
  if (const auto auth = context.auth_context()) {
    const auto uris = auth->FindPropertyValues(GRPC_PEER_URI_PROPERTY_NAME);
    if (!uris.empty()) return {uris[0].begin(), uris[0].end()};
    const auto hosts = auth->FindPropertyValues(GRPC_PEER_DNS_PROPERTY_NAME);
    if (!hosts.empty()) {
      return absl::AsciiStrToLower({hosts[0].data(), hosts[0].size()});
    }
  }
  // Without the port, or each connection would get a share of its own.
  const std::string peer = context.peer();
  return peer.substr(0, peer.rfind(':'));
}

batch::Clock::time_point DeadlineOf(const Context& context) {
  const auto deadline = context.deadline();
  const auto now = std::chrono::system_clock::now();
  // Anything further off is no deadline, and might overflow the steady clock.
  if (deadline > now + std::chrono::years(1)) {
    return batch::Clock::time_point::max();
  }
  return batch::Clock::now() + (deadline - now);
}

grpc::Status ToGrpc(const absl::Status& status, Context& context) {
  if (status.ok()) return grpc::Status::OK;
  if (const auto refusal = FindRefusal(status)) {
    context.AddTrailingMetadata(
        "grpc-retry-pushback-ms",
        absl::StrCat(Milliseconds(refusal->retry_after)));
  }
  // The two libraries number their codes alike.
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status)};
}

absl::StatusOr<size_t> Parse(const grpc::ByteBuffer& bytes,
                             google::protobuf::Message& message) {
  grpc::Slice whole;
  if (!bytes.DumpToSingleSlice(&whole).ok()) {
    return absl::InvalidArgumentError("the call has no request");
  }
  return ParseBounded({whole.begin(), whole.size()}, message);
}

grpc::ByteBuffer Serialize(const google::protobuf::Message& message) {
  grpc::ByteBuffer bytes;
  bool owned = false;
  ISOSIGN_CHECK(grpc::SerializationTraits<google::protobuf::Message>::Serialize(
                    message, &bytes, &owned)
                    .ok());
  return bytes;
}

}  // namespace isosign::server
