#include "server/metrics/metrics_port.h"

#include <microhttpd.h>

#include <string>
#include <string_view>
#include <utility>

#include "core/base/openssl.h"
#include "core/base/status_macros.h"

namespace isosign::server {
namespace {

// Longer than Prometheus's usual interval, so that it keeps its connection.
constexpr unsigned kIdleSeconds = 75;

MHD_Result Reply(MHD_Connection* connection, unsigned code, std::string text) {
  const Owned<MHD_Response, MHD_destroy_response> response(
      MHD_create_response_from_buffer(text.size(), text.data(),
                                      MHD_RESPMEM_MUST_COPY));
  MHD_add_response_header(response.get(), MHD_HTTP_HEADER_CONTENT_TYPE,
                          "text/plain; charset=utf-8");
  return MHD_queue_response(connection, code, response.get());
}

MHD_Result Answer(void* metrics, MHD_Connection* connection, const char* url,
                  const char* method, const char* /*version*/,
                  const char* /*body*/, size_t* body_size, void** state) {
  const std::string_view verb = method;
  if (std::string_view(url) != "/metrics" ||
      (verb != "GET" && verb != "HEAD")) {
    return Reply(connection, MHD_HTTP_NOT_FOUND,
                 "Only GET /metrics is here.\n");
  }
  // A reply before the whole request has been read would close the connection.
  if (std::exchange(*state, connection) == nullptr ||
      std::exchange(*body_size, 0) != 0) {
    return MHD_YES;
  }
  return Reply(connection, MHD_HTTP_OK,
               static_cast<Metrics*>(metrics)->Scrape());
}

}  // namespace

MetricsPort::MetricsPort(Metrics& metrics, std::unique_ptr<Listener> listener)
    : connections_(kMaxConnections,
                   [&metrics](const Connection& connection) {
                     metrics.ReportDrop(DropReason::kMetricsLimit,
                                        connection.host());
                   }),
      listener_(std::move(listener)),
      daemon_(MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD |
                                   MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC,
                               /*port=*/0, nullptr, nullptr, &Answer, &metrics,
                               MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,
                               MHD_OPTION_END)) {}

absl::StatusOr<std::unique_ptr<MetricsPort>> MetricsPort::Open(
    Metrics& metrics, std::unique_ptr<Listener> listener) {
  std::unique_ptr<MetricsPort> port(
      new MetricsPort(metrics, std::move(listener)));
  if (port->daemon_ == nullptr) {
    return absl::InternalError("the HTTP server for the metrics did not start");
  }
  ISOSIGN_RETURN_IF_ERROR(port->listener_->Start(
      port->connections_,
      [daemon = port->daemon_](int descriptor,
                               const sockaddr_storage& address) {
        // It closes the descriptor even if it fails.
        MHD_add_connection(daemon, descriptor,
                           reinterpret_cast<const sockaddr*>(&address),
                           sizeof(address));
      },
      [&metrics](const absl::Status& cause) {
        metrics.ReportAcceptFailure(cause);
      }));
  return port;
}

MetricsPort::~MetricsPort() {
  listener_.reset();
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

}  // namespace isosign::server
