// An address to listen on, checked before anything else is started.

#ifndef ISOSIGN_SERVER_ADDRESS_H_
#define ISOSIGN_SERVER_ADDRESS_H_

#include <string>

#include "absl/status/statusor.h"

namespace isosign::server {

struct ListenAddress {
  // As it was given, with the brackets of an IPv6 address.
  std::string host;
  // Whether all that the host resolves to is on this machine's loopback.
  bool loopback = true;
};

// `text` is HOST:PORT, from `flag`. Binds it for a moment, because neither gRPC
// nor the metrics server says why it cannot. Nothing can connect meanwhile.
absl::StatusOr<ListenAddress> CheckListenAddress(const char* flag,
                                                 const std::string& text);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ADDRESS_H_
