#include "server/rpc/endpoint.h"

#include <grpc/grpc.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "common/sleep.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "server/rpc/inflate.h"
#include "server/rpc/messages.h"
#include "server/rpc/services.h"

namespace isosign::server {
namespace {

// A message of 4 MiB, and room for the largest signature beside it.
constexpr int kMaxRequestSize = 5 << 20;
constexpr int kMaxStreamsPerConnection = 4096;
// Only reflection takes threads: one for each of its streams.
constexpr int kMaxReflectionThreads = 16;
constexpr batch::Seconds kKeepaliveTime{60};
constexpr batch::Seconds kMinPingInterval{1};
// At a stop, time for the calls that were already on their way to arrive.
constexpr batch::Seconds kLinger{0.5};

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
}

// Health follows the keyring.
//
// Each thread behind gRPC 1.51's callbacks sleeps for 100 ms whenever it has
// had nothing to do for a second, and a call that comes then waits for it. A
// call to ourselves keeps one of them awake. It also links in the health
// service's descriptor, without which reflection cannot describe it.
void TendHealth(const std::stop_token& stop, grpc::Server& server,
                const Keyring& keyring) {
  grpc::health::v1::Health::Stub self(server.InProcessChannel({}));
  bool serving = true;
  while (SleepUnlessStopped(stop, std::chrono::milliseconds(250))) {
    if (serving != keyring.CheckServing().ok()) {
      serving = !serving;
      server.GetHealthCheckService()->SetServingStatus(serving);
    }
    grpc::ClientContext context;
    grpc::health::v1::HealthCheckResponse ignored;
    self.Check(&context, {}, &ignored);
  }
}

void SetLimits(const Options& options, grpc::ServerBuilder& builder) {
  // Otherwise a second server would share a taken port, and say nothing.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Nothing reads these counters, and every call would pay for them.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestSize);
  LimitInflation(kMaxRequestSize);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             kMaxStreamsPerConnection);
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(kMaxReflectionThreads));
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

class GrpcEndpoint final : public Endpoint {
 public:
  GrpcEndpoint(const Resources& resources,
               const std::shared_ptr<grpc::ServerCredentials>& credentials)
      : options_(resources.options),
        open_calls_(resources.open_calls),
        services_(MakeServices(resources)) {
    static std::once_flag once;
    std::call_once(once, EnableHealthAndReflection);
    grpc::ServerBuilder builder;
    SetLimits(options_, builder);
    for (const auto& [name, service] : services_)
      builder.RegisterService(service.get());
    builder.AddListeningPort(options_.listen, credentials, &port_);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return;
    for (const auto& [name, service] : services_) {
      server_->GetHealthCheckService()->SetServingStatus(name, true);
    }
    tender_ = std::jthread(TendHealth, std::ref(*server_),
                           std::cref(resources.keyring));
  }

  ~GrpcEndpoint() override {
    if (server_ == nullptr) return;
    tender_ = {};
    server_->GetHealthCheckService()->Shutdown();
    const auto deadline =
        std::chrono::system_clock::now() +
        std::chrono::milliseconds(Milliseconds(options_.shutdown_grace));
    const std::future<void> stopped =
        std::async(std::launch::async, [&] { server_->Shutdown(deadline); });
    // gRPC would spend the whole grace on health watchers, and on idle clients
    // that do not read their sockets. It has no stable way to cancel them, and
    // this one may be used only once Shutdown has begun: hence the wait first.
    while (stopped.wait_for(kLinger) == std::future_status::timeout) {
      if (open_calls_ == 0) grpc_server_cancel_all_calls(server_->c_server());
    }
  }

  int port() const override { return server_ ? port_ : 0; }

 private:
  const Options& options_;
  const std::atomic<size_t>& open_calls_;
  const Services services_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
  std::jthread tender_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Open(
    const Resources& resources,
    const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  auto endpoint = std::make_unique<GrpcEndpoint>(resources, credentials);
  if (endpoint->port() == 0) {
    return absl::UnavailableError("cannot listen on " +
                                  resources.options.listen);
  }
  return endpoint;
}

}  // namespace isosign::server
