// Defines the options for how a Client connects and calls.

#ifndef ISOSIGN_CLIENT_OPTIONS_H_
#define ISOSIGN_CLIENT_OPTIONS_H_

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "common/tls.h"

namespace isosign {

struct ClientOptions {
  // The server, as HOST:PORT with an IPv6 address in brackets. It may follow
  // "dns:///", or "dns://IP:PORT/" to name the DNS server.
  std::string server = "127.0.0.1:50051";
  // Give all three files for mutual TLS, or none for plain text. They are read
  // again when they change.
  TlsFiles tls;
  // Callbacks for a caller that wants to log reloads.
  TlsObserver tls_observer;
  // The deadline of a call, or of one proof's four moves, with any retries.
  std::chrono::duration<double> timeout{120};
  // For how long after its first failure a call may be made again, where that
  // is safe. 0 turns retries off.
  std::chrono::duration<double> retry_for{15};
  // If set, this is called on the caller's thread with each failure that is
  // retried.
  std::function<void(const absl::Status&)> on_retry;
  // How long a server that neither answers nor refuses is waited for.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(3);
  // The DNS name or IP address that the server's certificate must have. If it
  // is empty, that is the host in `server`. It needs `tls`.
  std::string tls_server_name;
};

struct CallOptions {
  // If set, this replaces ClientOptions::timeout.
  std::optional<std::chrono::duration<double>> timeout;
  // A request to stop ends the call with CANCELLED.
  std::stop_token stop;
  // If set, these are sent as the metadata "traceparent" and "x-request-id",
  // which the server copies to its audit line.
  std::string traceparent;
  std::string request_id;
};

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_OPTIONS_H_
