#include "client/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/support/channel_arguments.h>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/certificates.h"
#include "core/base/status_macros.h"

namespace isosign {
namespace {

// gRPC's own limit is two minutes, and a restart takes seconds.
constexpr int kMaxReconnectBackoffMs = 2000;

absl::Status CheckAddress(const std::string& server) {
  const size_t colon = server.rfind(':');
  const std::string host = server.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  int port = 0;
  if (colon == std::string::npos || host.empty() ||
      host.find_first_of(bracketed ? "/ " : ":/ ") != std::string::npos ||
      !absl::SimpleAtoi(server.substr(colon + 1), &port) || port < 1 ||
      port > 65535) {
    return absl::InvalidArgumentError(
        absl::StrCat("the server's address \"", server,
                     "\" is not HOST:PORT, such as 127.0.0.1:50051"));
  }
  return absl::OkStatus();
}

grpc::ChannelArguments ChannelArgumentsFor(const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  // Whatever its name says, this one is the time allowed for an attempt.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   options.connect_timeout.count());
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kMaxReconnectBackoffMs);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Neither $https_proxy nor a DNS record may reroute or repeat calls.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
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

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(
    const ClientOptions& options) {
  ISOSIGN_RETURN_IF_ERROR(CheckAddress(options.server));
  ISOSIGN_ASSIGN_OR_RETURN(
      const auto credentials,
      MakeChannelCredentials(options.tls, options.tls_observer));
  return grpc::CreateCustomChannel("dns:///" + options.server, credentials,
                                   ChannelArgumentsFor(options));
}

// gRPC gives the cause only as text. Words that a later gRPC changes pass
// through as they are.
std::string CauseOfFailure(const ClientOptions& options,
                           const std::string& grpc_message) {
  const auto says = [&](const char* words) {
    return absl::StrContains(grpc_message, words);
  };
  for (const char* kind : {"trust: ", "name: ", "expiry: "}) {
    const size_t at = grpc_message.find(absl::StrCat(" ", kind, "the "));
    if (at != std::string::npos) return "TLS" + grpc_message.substr(at);
  }
  if (says("DNS resolution failed")) return "the name does not resolve";
  if (says("Connection refused")) {
    return "connection refused; is isosignd running there?";
  }
  if (says("timed out") || says("Timeout")) return "it does not answer";
  if (says("handshake failed")) {
    return "the TLS handshake failed; does the server use TLS?";
  }
  if (says("Socket closed") || says("Connection reset") ||
      says("Broken pipe")) {
    return says("all backends failing")
               ? CauseOfHangUp(options.tls)
               : "the connection was lost during the call";
  }
  return grpc_message;
}

}  // namespace isosign
