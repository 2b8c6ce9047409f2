#include "client/connection.h"

#include <arpa/inet.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/support/channel_arguments.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/certificates.h"
#include "common/grpc_workarounds/error_text.h"
#include "common/host_port.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

// gRPC's own limit is two minutes, and a restart takes seconds.
constexpr int kMaxReconnectBackoffMs = 2000;

// gRPC asks DNS again only when a connection ends, and then at most this often.
// Its own 30 s would outlast the retries of a call to a replica that has moved.
constexpr int kMinResolveIntervalMs = 1000;
// A replica that is cut off is dropped within the sum of these. The server
// allows a ping every second.
constexpr int kPingAfterMs = 2000;
constexpr int kPingTimeoutMs = 5000;

constexpr char kHealthChecked[] =
    R"({"healthCheckConfig": {"serviceName": ""}})";

bool IsHostAndPort(const std::string& server) {
  const std::optional<HostPort> parts = SplitHostPort(server);
  return parts && parts->port != 0;
}

absl::StatusOr<std::string> TargetOf(const std::string& server) {
  constexpr std::string_view kScheme = "dns://";
  std::string target =
      server.starts_with(kScheme) ? server : "dns:///" + server;
  const std::vector<std::string> parts =
      absl::StrSplit(target.substr(kScheme.size()), '/');
  if (parts.size() != 2 || !IsHostAndPort(parts[1]) ||
      !(parts[0].empty() || IsHostAndPort(parts[0]))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the server's address \"", server,
        "\" is not HOST:PORT or dns:///HOST:PORT, such as 127.0.0.1:50051"));
  }
  return target;
}

absl::Status CheckServerName(const ClientOptions& options) {
  const std::string& name = options.tls_server_name;
  if (name.empty()) return absl::OkStatus();
  if (options.tls.empty()) {
    return absl::InvalidArgumentError(
        "--tls-server-name needs TLS: give --tls-cert, --tls-key and --tls-ca");
  }
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  };
  in6_addr address;
  // OpenSSL would let a name that starts with a dot match every name under it.
  if ((name[0] != '.' && std::ranges::all_of(name, is_allowed)) ||
      inet_pton(AF_INET6, name.c_str(), &address) == 1) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("--tls-server-name: \"", name,
                   "\" is not a DNS name or an IP address, without a port"));
}

grpc::ChannelArguments ChannelArgumentsFor(const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  // Whatever its name says, this one is the time allowed for an attempt.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   options.connect_timeout.count());
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kMaxReconnectBackoffMs);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS,
                   kMinResolveIntervalMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingAfterMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);  // No limit.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Neither $https_proxy nor a DNS record may reroute or repeat calls.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  if (!options.tls_server_name.empty()) {
    arguments.SetSslTargetNameOverride(options.tls_server_name);
  }
  return arguments;
}

// The server hung up on a new connection, and TLS gives it no way to say why.
std::string CauseOfHangUp(const TlsFiles& tls) {
  if (tls.cert.empty()) {
    return "it closed the connection; if it uses mutual TLS, give --tls-cert, "
           "--tls-key and --tls-ca";
  }
  const absl::Status own = Certificates::Load(tls).status();
  if (absl::StartsWith(own.message(), "expiry: ")) {
    return absl::StrCat("TLS ", own.message());
  }
  return absl::StrCat(
      "TLS trust: it closed the connection, as it does when its CA did not "
      "issue the certificate in ",
      tls.cert, "; its log gives the reason");
}

std::string WhyUnreachable(const ClientOptions& options, GrpcFailure failure,
                           const std::string& grpc_message) {
  // gRPC quotes the message of our own certificate check.
  for (const char* kind : {"trust: ", "name: ", "expiry: "}) {
    const size_t at = grpc_message.find(absl::StrCat(" ", kind, "the "));
    if (at != std::string::npos) return "TLS" + grpc_message.substr(at);
  }
  switch (failure) {
    case GrpcFailure::kNameNotResolved:
      return "the name does not resolve";
    case GrpcFailure::kConnectionRefused:
      return "connection refused; is isosignd running there?";
    case GrpcFailure::kTimedOut:
      return "it does not answer";
    case GrpcFailure::kHandshakeFailed:
      return "the TLS handshake failed; does the server use TLS?";
    case GrpcFailure::kClosedByServer:
      return CauseOfHangUp(options.tls);
    default:
      return grpc_message;
  }
}

}  // namespace

absl::StatusOr<Channels> OpenChannels(const ClientOptions& options) {
  ISOSIGN_ASSIGN_OR_RETURN(const std::string target, TargetOf(options.server));
  ISOSIGN_RETURN_IF_ERROR(CheckServerName(options));
  ISOSIGN_ASSIGN_OR_RETURN(
      const auto credentials,
      MakeChannelCredentials(options.tls, options.tls_observer));
  grpc::ChannelArguments arguments = ChannelArgumentsFor(options);
  Channels channels;
  channels.any = grpc::CreateCustomChannel(target, credentials, arguments);
  arguments.SetServiceConfigJSON(kHealthChecked);
  channels.serving = grpc::CreateCustomChannel(target, credentials, arguments);
  return channels;
}

std::optional<ConnectionFailure> FindConnectionFailure(
    const ClientOptions& options, const std::string& message) {
  using Kind = ConnectionFailure::Kind;
  switch (const GrpcFailure failure = ClassifyGrpcError(message)) {
    case GrpcFailure::kNone:
      return std::nullopt;
    case GrpcFailure::kConnectionLost:
      return ConnectionFailure{Kind::kLost,
                               "the connection was lost during the call"};
    case GrpcFailure::kNotServing:
      return ConnectionFailure{Kind::kNotServing, "it is not serving"};
    default:
      return ConnectionFailure{Kind::kUnreachable,
                               WhyUnreachable(options, failure, message)};
  }
}

}  // namespace isosign
