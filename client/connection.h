// The channel under a Client, and what to say when it cannot connect.

#ifndef ISOSIGN_CLIENT_CONNECTION_H_
#define ISOSIGN_CLIENT_CONNECTION_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/options.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace isosign {

// Does not connect yet.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(
    const ClientOptions& options);

// A phrase for the message of an UNAVAILABLE that came from gRPC itself.
std::string CauseOfFailure(const ClientOptions& options,
                           const std::string& grpc_message);

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_CONNECTION_H_
