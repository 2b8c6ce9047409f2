// Serves a test's own services on loopback, to a Client.

#ifndef ISOSIGN_TESTS_CLIENT_MOCK_SERVER_H_
#define ISOSIGN_TESTS_CLIENT_MOCK_SERVER_H_

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <memory>
#include <string>
#include <thread>

#include "client/client.h"

namespace isosign {

class MockServer {
 public:
  explicit MockServer(grpc::Service& service,
                      const std::shared_ptr<grpc::ServerCredentials>&
                          credentials = grpc::InsecureServerCredentials()) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", credentials, &port_);
    builder.RegisterService(&service);
    server_ = builder.BuildAndStart();
  }
  ~MockServer() { server_->Shutdown(std::chrono::system_clock::now()); }

  std::unique_ptr<Client> Connect(ClientOptions options = {}) const {
    options.server = "127.0.0.1:" + std::to_string(port_);
    options.connect_timeout = std::chrono::seconds(60);
    return Client::Create(options).value();
  }

 private:
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

// Says nothing until the caller gives up. gRPC's blocking API has no wait for
// that.
inline grpc::Status Stall(const grpc::ServerContext& context) {
  while (!context.IsCancelled()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return {grpc::StatusCode::DEADLINE_EXCEEDED, "Deadline Exceeded"};
}

}  // namespace isosign

#endif  // ISOSIGN_TESTS_CLIENT_MOCK_SERVER_H_
