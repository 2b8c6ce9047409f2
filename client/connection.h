// Opens the gRPC channels of a Client, and explains their failures.

#ifndef ISOSIGN_CLIENT_CONNECTION_H_
#define ISOSIGN_CLIENT_CONNECTION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/options.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace isosign {

// The two channels of a Client. Each connects at its first call, to every
// address of the server's name.
struct Channels {
  // Uses the replicas whose health is SERVING.
  std::shared_ptr<grpc::Channel> serving;
  // Uses all that can be reached.
  std::shared_ptr<grpc::Channel> any;
};

absl::StatusOr<Channels> OpenChannels(const ClientOptions& options);

// A failure that came from gRPC itself, and not from the server.
struct ConnectionFailure {
  enum class Kind {
    kUnreachable,  // The call was not sent.
    kNotServing,   // The call was not sent, though a server answers.
    kLost,         // The call may have taken effect.
  };
  Kind kind;
  std::string cause;
};

// Explains the message of a call's status. Returns nothing if it is not one of
// gRPC's own.
std::optional<ConnectionFailure> FindConnectionFailure(
    const ClientOptions& options, const std::string& message);

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_CONNECTION_H_
