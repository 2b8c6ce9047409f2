#include "server/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "common/descriptor.h"
#include "common/host_port.h"
#include "core/base/openssl.h"

namespace isosign::server {
namespace {

bool IsLoopback(const addrinfo& entry) {
  if (entry.ai_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(
        &reinterpret_cast<const sockaddr_in6*>(entry.ai_addr)->sin6_addr);
  }
  const auto* address = reinterpret_cast<const sockaddr_in*>(entry.ai_addr);
  return ntohl(address->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

// 0, or an errno.
int TryBind(const addrinfo& entry) {
  const Descriptor probe(
      socket(entry.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  const bool bound =
      probe &&
      setsockopt(*probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == 0 &&
      bind(*probe, entry.ai_addr, entry.ai_addrlen) == 0;
  return bound ? 0 : errno;
}

}  // namespace

absl::StatusOr<ListenAddress> CheckListenAddress(const char* flag,
                                                 const std::string& text) {
  const std::string failure =
      absl::StrCat("cannot listen on ", text, " (", flag, ")");
  const std::optional<HostPort> parts = SplitHostPort(text);
  if (!parts) {
    return absl::InvalidArgumentError(
        failure + ": write HOST:PORT, such as 127.0.0.1:50051 or [::1]:50051");
  }

  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* entries = nullptr;
  if (const int code =
          getaddrinfo(parts->host.c_str(), absl::StrCat(parts->port).c_str(),
                      &hints, &entries)) {
    return absl::InvalidArgumentError(
        absl::StrCat(failure, ": ", gai_strerror(code)));
  }
  const Owned<addrinfo, freeaddrinfo> owner(entries);
  ListenAddress address{.host = text.substr(0, text.rfind(':'))};
  // "localhost" may also name ::1 on a machine without IPv6.
  bool any_bound = false;
  int error = 0;
  for (const addrinfo* entry = entries; entry; entry = entry->ai_next) {
    address.loopback = address.loopback && IsLoopback(*entry);
    error = TryBind(*entry);
    if (error == EADDRINUSE) return absl::ErrnoToStatus(error, failure);
    any_bound = any_bound || error == 0;
  }
  if (!any_bound) return absl::ErrnoToStatus(error, failure);
  return address;
}

}  // namespace isosign::server
