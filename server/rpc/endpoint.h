// Serves the gRPC port: the API's three services, health and reflection.

#ifndef ISOSIGN_SERVER_RPC_ENDPOINT_H_
#define ISOSIGN_SERVER_RPC_ENDPOINT_H_

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "common/tls.h"
#include "server/call/resources.h"
#include "server/net/listener.h"
#include "server/net/transport_memory.h"

namespace isosign::server {

// What an Endpoint needs, besides the Resources.
struct EndpointParts {
  std::unique_ptr<Listener> listener;
  std::shared_ptr<grpc::ServerCredentials> credentials;
  ConnectionTable& connections;
  TransportMemory& memory;
  // Returns whether calls can be served now. It is asked four times a second.
  std::function<bool()> is_serving;
};

// A running gRPC server.
class Endpoint {
 public:
  // Starts to accept calls. Everything that is passed by reference must outlive
  // the result.
  static absl::StatusOr<std::unique_ptr<Endpoint>> Open(
      const Resources& resources, EndpointParts parts);

  // Takes no more calls, lets those under way run for --shutdown-grace, cancels
  // the rest, and returns when all have ended.
  virtual ~Endpoint() = default;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_ENDPOINT_H_
