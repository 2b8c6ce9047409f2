#include "server/rpc/endpoint.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "absl/strings/ascii.h"
#include "common/sleep.h"
#include "core/schemes/registry.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "isosign/v1/key_service.grpc.pb.h"
#include "isosign/v1/signer_service.grpc.pb.h"
#include "isosign/v1/store_service.grpc.pb.h"
#include "server/log.h"
#include "server/rpc/reactors.h"

namespace isosign::server {
namespace {

using Context = grpc::CallbackServerContext;

// A message of 4 MiB, and room for the largest signature beside it.
constexpr int kMaxRequestSize = 5 << 20;
constexpr int kMaxStreamsPerConnection = 4096;
// Only reflection takes threads: one for each of its streams.
constexpr int kMaxReflectionThreads = 16;
constexpr batch::Seconds kKeepaliveTime{60};
constexpr batch::Seconds kMinPingInterval{1};
// At a stop, time for the calls that were already on their way to arrive.
constexpr batch::Seconds kLinger{0.5};

using enum Method::Form;
using P = Permission;

constexpr Method kSign{"Sign", P::kSign};
constexpr Method kVerify{"Verify", P::kVerify};
constexpr Method kBatchSign{"BatchSign", P::kSign, kBatch};
constexpr Method kBatchVerify{"BatchVerify", P::kVerify, kBatch};
constexpr Method kConfirm{"Confirm", P::kProve, kProof};
constexpr Method kDisavow{"Disavow", P::kProve, kProof};
constexpr Method kGetPublicKey{"GetPublicKey", P::kRead};
constexpr Method kListAlgorithms{"ListAlgorithms"};
constexpr Method kCreateKey{"CreateKey", P::kCreate};
constexpr Method kGetKey{"GetKey", P::kRead};
constexpr Method kListKeys{"ListKeys"};
constexpr Method kRotateKey{"RotateKey", P::kRotate};
constexpr Method kDisableKeyVersion{"DisableKeyVersion", P::kDisable};
constexpr Method kEnableKeyVersion{"EnableKeyVersion", P::kDisable};
constexpr Method kDestroyKeyVersion{"DestroyKeyVersion", P::kDestroy};
constexpr Method kCancelDestruction{"CancelDestruction", P::kDestroy};
constexpr Method kBackup{"Backup", P::kBackup};
constexpr Method kRestore{"Restore", P::kRestore};
constexpr Method kChangeMasterKey{"ChangeMasterKey", P::kChangeMasterKey};

// The RPC `Name` is the Method `kName`, run by the handler `Name`.
#define ISOSIGN_UNARY(Name)                                               \
  grpc::ServerUnaryReactor* Name(Context* context,                        \
                                 const v1::Name##Request* request,        \
                                 v1::Name##Response* response) override { \
    return new UnaryReactor(resources_, k##Name, *context, &server::Name, \
                            *request, *response);                         \
  }

#define ISOSIGN_PROOF(Name)                                             \
  grpc::ServerBidiReactor<v1::Name##Request, v1::Name##Response>* Name( \
      Context* context) override {                                      \
    return new ProofReactor<v1::Name##Request, v1::Name##Response>(     \
        resources_, k##Name, *context, ProofKind::k##Name);             \
  }

class SignerService final : public v1::SignerService::CallbackService {
 public:
  explicit SignerService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(Sign)
  ISOSIGN_UNARY(Verify)
  ISOSIGN_UNARY(BatchSign)
  ISOSIGN_UNARY(BatchVerify)
  ISOSIGN_PROOF(Confirm)
  ISOSIGN_PROOF(Disavow)
  ISOSIGN_UNARY(GetPublicKey)
  ISOSIGN_UNARY(ListAlgorithms)

 private:
  const Resources& resources_;
};

class KeyService final : public v1::KeyService::CallbackService {
 public:
  explicit KeyService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(CreateKey)
  ISOSIGN_UNARY(GetKey)
  ISOSIGN_UNARY(ListKeys)
  ISOSIGN_UNARY(RotateKey)
  ISOSIGN_UNARY(DisableKeyVersion)
  ISOSIGN_UNARY(EnableKeyVersion)
  ISOSIGN_UNARY(DestroyKeyVersion)
  ISOSIGN_UNARY(CancelDestruction)

 private:
  const Resources& resources_;
};

class StoreService final : public v1::StoreService::CallbackService {
 public:
  explicit StoreService(const Resources& resources) : resources_(resources) {}

  ISOSIGN_UNARY(Backup)
  ISOSIGN_UNARY(Restore)
  ISOSIGN_UNARY(ChangeMasterKey)

 private:
  const Resources& resources_;
};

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
        signer_(resources),
        keys_(resources),
        store_(resources) {
    static std::once_flag once;
    std::call_once(once, EnableHealthAndReflection);
    grpc::ServerBuilder builder;
    SetLimits(options_, builder);
    builder.RegisterService(&signer_).RegisterService(&keys_).RegisterService(
        &store_);
    builder.AddListeningPort(options_.listen, credentials, &port_);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return;
    for (const char* service : {v1::SignerService::service_full_name(),
                                v1::KeyService::service_full_name(),
                                v1::StoreService::service_full_name()}) {
      server_->GetHealthCheckService()->SetServingStatus(service, true);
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
    // that do not read their sockets.
    while (stopped.wait_for(kLinger) == std::future_status::timeout) {
      if (open_calls_ == 0) grpc_server_cancel_all_calls(server_->c_server());
    }
  }

  int port() const override { return server_ ? port_ : 0; }

 private:
  const Options& options_;
  const std::atomic<size_t>& open_calls_;
  SignerService signer_;
  KeyService keys_;
  StoreService store_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
  std::jthread tender_;
};

}  // namespace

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

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Open(
    const Resources& resources,
    const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  for (const Algorithm* algorithm : Algorithms()) {
    if (CheckAllowed(algorithm->info(), resources.options.allow_broken).ok()) {
      resources.metrics.ExpectCall(kSign.name, *algorithm);
    }
  }
  auto endpoint = std::make_unique<GrpcEndpoint>(resources, credentials);
  if (endpoint->port() == 0) {
    return absl::UnavailableError("cannot listen on " +
                                  resources.options.listen);
  }
  return endpoint;
}

void CaptureLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogThrottled(entry->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning
                                                           : LogLevel::kDebug,
                 "grpc", {{"message", entry->message}});
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*,
                                     int, const std::string& message) {
    LogThrottled(LogLevel::kWarning, "protobuf", {{"message", message}});
  });
}

}  // namespace isosign::server
