// Parses HOST:PORT, in which an IPv6 address is in brackets.

#ifndef ISOSIGN_COMMON_HOST_PORT_H_
#define ISOSIGN_COMMON_HOST_PORT_H_

#include <cstdint>
#include <optional>
#include <string>

namespace isosign {

struct HostPort {
  std::string host;  // Not empty, and without brackets.
  uint16_t port;
};

// Returns the host and the port, or nothing if `text` is not of that form.
std::optional<HostPort> SplitHostPort(const std::string& text);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_HOST_PORT_H_
