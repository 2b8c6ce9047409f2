// Serves GET /metrics in plain HTTP.
//
// prometheus-cpp's own server is not used. It gives each connection a thread,
// so a few idle ones stall it, and Debian builds it without IPv6.

#ifndef ISOSIGN_SERVER_METRICS_METRICS_PORT_H_
#define ISOSIGN_SERVER_METRICS_METRICS_PORT_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "server/metrics/metrics.h"
#include "server/net/listener.h"

struct MHD_Daemon;

namespace isosign::server {

// A running HTTP server for the metrics.
class MetricsPort {
 public:
  static constexpr size_t kMaxConnections = 32;

  // Starts to serve. `metrics` must outlive the result.
  static absl::StatusOr<std::unique_ptr<MetricsPort>> Open(
      Metrics& metrics, std::unique_ptr<Listener> listener);
  ~MetricsPort();

 private:
  MetricsPort(Metrics& metrics, std::unique_ptr<Listener> listener);

  ConnectionTable connections_;
  std::unique_ptr<Listener> listener_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_METRICS_METRICS_PORT_H_
