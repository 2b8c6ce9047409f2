#include "server/rpc/endpoint.h"

#include <grpc/grpc.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <set>
#include <thread>
#include <utility>

#include "common/grpc_workarounds/callback_threads.h"
#include "common/grpc_workarounds/inflate.h"
#include "common/grpc_workarounds/shutdown.h"
#include "common/sleep.h"
#include "core/base/status_macros.h"
#include "server/call/status.h"
#include "server/rpc/health.h"
#include "server/rpc/reflection.h"
#include "server/rpc/services.h"

namespace isosign::server {
namespace {

// The largest request has a message of 4 MiB and the largest signature.
constexpr int kMaxRequestSize = 5 << 20;
constexpr int kMaxStreamsPerConnection = 4096;
// The time allowed for the TLS handshake and the first frames of HTTP/2.
constexpr batch::Seconds kHandshakeTime{10};
// The most that gRPC's own quota counts for an open connection.
constexpr size_t kConnectionBuffers = 48 << 10;
constexpr batch::Seconds kKeepaliveTime{60};
constexpr batch::Seconds kMinPingInterval{1};

void SetLimits(const Options& options, const Transport& transport,
               grpc::ServerBuilder& builder) {
  // Nothing reads these counters, and every call would pay for them.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestSize);
  LimitInflation(kMaxRequestSize);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             kMaxStreamsPerConnection);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             Milliseconds(kHandshakeTime));
  // This catches the bytes that TransportMemory cannot see, such as a second
  // request in a unary call. It is the last resort, since gRPC then cancels
  // calls without regard to whose they are.
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(
      transport.memory.limit() * 3 / 2 +
      transport.connections.limit() * kConnectionBuffers));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS,
                             Milliseconds(kKeepaliveTime));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      Milliseconds(kMinPingInterval));
  if (options.max_connection_age.count() > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               Milliseconds(options.max_connection_age));
  }
}

// Answers the calls of every other method, so that those are counted too.
class UnknownMethods final : public grpc::CallbackGenericService {
 public:
  explicit UnknownMethods(const Transport& transport) : transport_(transport) {}

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override {
    auto* stream = new Stream(transport_, *context);
    stream->End(absl::UnimplementedError("the server has no such method"));
    return stream;
  }

 private:
  const Transport& transport_;
};

std::set<std::string> NamesOf(const Services& services) {
  std::set<std::string> names;
  for (const auto& service : services) names.insert(service->name());
  return names;
}

class GrpcEndpoint final : public Endpoint {
 public:
  GrpcEndpoint(const Resources& resources, EndpointParts parts)
      : resources_(resources),
        parts_(std::move(parts)),
        transport_{parts_.connections, parts_.memory},
        services_(MakeServices(resources, transport_)),
        health_(NamesOf(services_), parts_.is_serving()),
        unknown_methods_(transport_) {
    services_.push_back(health_.MakeService(transport_));
    services_.push_back(MakeReflectionService(NamesOf(services_), transport_));
  }

  absl::Status Start() {
    using Type = grpc::ServerBuilder::experimental_type::ExternalConnectionType;
    grpc::ServerBuilder builder;
    SetLimits(resources_.options, transport_, builder);
    for (const auto& service : services_)
      builder.RegisterService(service.get());
    builder.RegisterCallbackGenericService(&unknown_methods_);
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        Type::FROM_FD, parts_.credentials);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return absl::InternalError("gRPC did not start");
    health_thread_ = std::jthread(
        [this](const std::stop_token& stop) { UpdateHealth(stop); });
    return parts_.listener->Start(
        parts_.connections,
        [this](int descriptor, const sockaddr_storage&) {
          grpc::experimental::ExternalConnectionAcceptor::
              NewConnectionParameters connection{.fd = descriptor};
          acceptor_->HandleNewConnection(&connection);
        },
        [this](const absl::Status& cause) {
          resources_.metrics.ReportAcceptFailure(cause);
        });
  }

  ~GrpcEndpoint() override {
    if (server_ == nullptr) return;
    parts_.listener.reset();
    health_thread_ = {};
    health_.SetServing(false);
    const auto deadline = std::chrono::system_clock::now() +
                          std::chrono::milliseconds(
                              Milliseconds(resources_.options.shutdown_grace));
    ShutDownPromptly(*server_, deadline,
                     [this] { return resources_.open_calls > 0; });
  }

 private:
  void UpdateHealth(const std::stop_token& stop) {
    CallbackThreadWaker waker(*server_);
    while (SleepUnlessStopped(stop, std::chrono::milliseconds(250))) {
      health_.SetServing(parts_.is_serving());
      waker.Wake();
    }
  }

  const Resources& resources_;
  EndpointParts parts_;
  const Transport transport_;
  Services services_;
  Health health_;
  UnknownMethods unknown_methods_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<grpc::Server> server_;
  std::jthread health_thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Open(
    const Resources& resources, EndpointParts parts) {
  auto endpoint = std::make_unique<GrpcEndpoint>(resources, std::move(parts));
  ISOSIGN_RETURN_IF_ERROR(endpoint->Start());
  return endpoint;
}

}  // namespace isosign::server
