// The gRPC port: the three services, health and reflection.

#ifndef ISOSIGN_SERVER_RPC_ENDPOINT_H_
#define ISOSIGN_SERVER_RPC_ENDPOINT_H_

#include <memory>

#include "absl/status/statusor.h"
#include "common/tls.h"
#include "server/rpc/call.h"

namespace isosign::server {

class Endpoint {
 public:
  // Listens on the address in the options. `resources` must outlive the result.
  static absl::StatusOr<std::unique_ptr<Endpoint>> Open(
      const Resources& resources,
      const std::shared_ptr<grpc::ServerCredentials>& credentials);

  // Takes no more calls, lets those under way run for --shutdown-grace, cancels
  // the rest, and returns when all have ended.
  virtual ~Endpoint() = default;

  virtual int port() const = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_RPC_ENDPOINT_H_
