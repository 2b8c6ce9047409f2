// Listens on a TCP port, and accepts its connections on a thread of its own.
//
// The libraries' own listeners are not used. Neither limits its connections,
// and gRPC 1.51 stops for good after one failed accept.

#ifndef ISOSIGN_SERVER_NET_LISTENER_H_
#define ISOSIGN_SERVER_NET_LISTENER_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "common/descriptor.h"
#include "server/net/connection_table.h"

namespace isosign::server {

// The listening sockets of one HOST:PORT.
class Listener {
 public:
  // Takes over the descriptor of a connection that was admitted.
  using Handler = std::function<void(int descriptor, const sockaddr_storage&)>;

  // What the host 0.0.0.0 stands for.
  enum class Wildcard { kIpv4Only, kBothFamilies };

  // Binds every address of HOST:PORT, which came from `flag`. Nothing can
  // connect before Start.
  static absl::StatusOr<std::unique_ptr<Listener>> Bind(const char* flag,
                                                        const std::string& text,
                                                        Wildcard wildcard);

  // Returns HOST:PORT, with the port that was bound.
  const std::string& address() const { return address_; }
  // Returns whether only this machine can connect.
  bool loopback() const { return loopback_; }

  // Accepts connections into `table` until the listener is destroyed.
  // `on_failure` is told of each shortage of descriptors or memory.
  absl::Status Start(ConnectionTable& table, Handler handler,
                     std::function<void(const absl::Status&)> on_failure);

 private:
  Listener() = default;

  std::string address_;
  std::string failure_;  // How an error about this port starts.
  bool loopback_ = true;
  std::vector<Descriptor> sockets_;
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_NET_LISTENER_H_
