// isosignd as an object, so that tests can run it in their own process.

#ifndef ISOSIGN_SERVER_SERVER_H_
#define ISOSIGN_SERVER_SERVER_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/config/options.h"

namespace isosign::server {

class Server {
 public:
  // The gRPC port opens last, when calls and metrics can be served.
  static absl::StatusOr<std::unique_ptr<Server>> Start(Options given);
  // Makes the store and its master key if there are none, and serves nothing.
  static absl::Status InitStore(Options given);
  // Stops first.
  ~Server();

  // Lets calls run for `shutdown_grace`, cancels the rest, and closes the
  // store. Metrics are served until the server is destroyed.
  void Stop();

  // HOST:PORT, with the port that was bound.
  const std::string& address() const;
  // For tests: as Prometheus would read them.
  std::string MetricsText() const;
  // For tests, and not a metric: a proof stays open only if its claim is true.
  size_t open_proofs() const;

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_SERVER_H_
