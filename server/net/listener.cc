#include "server/net/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/host_port.h"
#include "common/sleep.h"
#include "core/base/openssl.h"

namespace isosign::server {
namespace {

// While the process is short of descriptors, connections wait in the kernel.
constexpr std::chrono::milliseconds kPauseAfterFailure{50};
// The most that the kernel keeps for a client that does not read.
constexpr int kMaxUnsentBytes = 64 << 10;
// A connection ends when its client has taken nothing for this long.
constexpr int kMaxStallMilliseconds = 20'000;

// Both families keep the port in the same place.
in_port_t& PortOf(sockaddr_storage& address) {
  return reinterpret_cast<sockaddr_in&>(address).sin_port;
}

bool IsLoopback(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(
        &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
  }
  const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
  return ntohl(v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

bool IsWildcard(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET6) {
    return IN6_IS_ADDR_UNSPECIFIED(
        &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
  }
  return reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr ==
         INADDR_ANY;
}

void SetOption(const Descriptor& socket, int level, int name, int value) {
  setsockopt(*socket, level, name, &value, sizeof(value));
}

// Returns an empty descriptor if it fails, and leaves the cause in errno. A
// `port` of 0 becomes the one that was bound.
Descriptor BindTo(sockaddr_storage address, in_port_t& port) {
  Descriptor bound(
      socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!bound) return bound;
  // Accepted sockets inherit these.
  SetOption(bound, SOL_SOCKET, SO_REUSEADDR, 1);
  SetOption(bound, IPPROTO_TCP, TCP_NODELAY, 1);
  SetOption(bound, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kMaxUnsentBytes);
  SetOption(bound, IPPROTO_TCP, TCP_USER_TIMEOUT, kMaxStallMilliseconds);
  if (address.ss_family == AF_INET6) {
    SetOption(bound, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  }
  PortOf(address) = port;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  if (bind(*bound, generic, size) != 0 ||
      getsockname(*bound, generic, &size) != 0) {
    return Descriptor(-1);
  }
  port = PortOf(address);
  return bound;
}

Descriptor BindTo(const sockaddr_storage& address, in_port_t& port,
                  Listener::Wildcard wildcard) {
  if (wildcard == Listener::Wildcard::kBothFamilies && IsWildcard(address)) {
    if (Descriptor both = BindTo({.ss_family = AF_INET6}, port)) return both;
    if (errno == EADDRINUSE) return Descriptor(-1);
    return BindTo({.ss_family = AF_INET}, port);  // This machine has no IPv6.
  }
  return BindTo(address, port);
}

// Takes one connection, if any waits. Gives 0, or the errno of a shortage.
int AcceptOne(int socket, ConnectionTable& table,
              const Listener::Handler& handler) {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  const int accepted = accept4(socket, reinterpret_cast<sockaddr*>(&address),
                               &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (accepted < 0) {
    // Any other error belongs to the one connection, which is gone.
    const bool shortage = errno == EMFILE || errno == ENFILE ||
                          errno == ENOBUFS || errno == ENOMEM;
    return shortage ? errno : 0;
  }
  if (table.Admit(std::make_shared<Connection>(accepted, address))) {
    handler(accepted, address);
  } else {
    close(accepted);
  }
  return 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Bind(
    const char* flag, const std::string& text, Wildcard wildcard) {
  std::unique_ptr<Listener> listener(new Listener);
  const std::string& failure = listener->failure_ =
      absl::StrCat("cannot listen on ", text, " (", flag, ")");
  const std::optional<HostPort> parts = SplitHostPort(text);
  if (!parts) {
    return absl::InvalidArgumentError(
        failure + ": write HOST:PORT, such as 127.0.0.1:50051 or [::1]:50051");
  }
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* entries = nullptr;
  if (const int code =
          getaddrinfo(parts->host.c_str(), nullptr, &hints, &entries)) {
    return absl::InvalidArgumentError(
        absl::StrCat(failure, ": ", gai_strerror(code)));
  }
  const Owned<addrinfo, freeaddrinfo> owner(entries);

  in_port_t port = htons(parts->port);
  int error = 0;
  for (const addrinfo* entry = entries; entry; entry = entry->ai_next) {
    // A name may have the same address twice.
    const addrinfo* first = entries;
    while (first->ai_addrlen != entry->ai_addrlen ||
           std::memcmp(first->ai_addr, entry->ai_addr, entry->ai_addrlen) !=
               0) {
      first = first->ai_next;
    }
    if (first != entry) continue;
    sockaddr_storage address{};
    std::memcpy(&address, entry->ai_addr, entry->ai_addrlen);
    listener->loopback_ = listener->loopback_ && IsLoopback(address);
    Descriptor socket = BindTo(address, port, wildcard);
    error = errno;
    // "localhost" may also name ::1 on a machine without IPv6.
    if (socket) {
      listener->sockets_.push_back(std::move(socket));
    } else if (error == EADDRINUSE) {
      return absl::ErrnoToStatus(error, failure);
    }
  }
  if (listener->sockets_.empty()) return absl::ErrnoToStatus(error, failure);
  listener->address_ =
      absl::StrCat(text.substr(0, text.rfind(':') + 1), ntohs(port));
  return listener;
}

absl::Status Listener::Start(
    ConnectionTable& table, Handler handler,
    std::function<void(const absl::Status&)> on_failure) {
  std::vector<pollfd> waits;
  for (const Descriptor& socket : sockets_) {
    if (listen(*socket, SOMAXCONN) != 0) {
      return absl::ErrnoToStatus(errno, failure_);
    }
    waits.push_back({.fd = *socket, .events = POLLIN});
  }
  thread_ = std::jthread([this, &table, waits, handler = std::move(handler),
                          on_failure = std::move(on_failure)](
                             const std::stop_token& stop) mutable {
    // Shutting a listening socket down ends the poll.
    const std::stop_callback wake(stop, [this] {
      for (const Descriptor& socket : sockets_) shutdown(*socket, SHUT_RDWR);
    });
    while (!stop.stop_requested()) {
      poll(waits.data(), waits.size(), /*timeout=*/-1);
      for (const pollfd& wait : waits) {
        const int shortage = AcceptOne(wait.fd, table, handler);
        if (shortage == 0) continue;
        on_failure(absl::ErrnoToStatus(
            shortage, "cannot accept a connection on " + address_));
        SleepUnlessStopped(stop, kPauseAfterFailure);
      }
    }
  });
  return absl::OkStatus();
}

}  // namespace isosign::server
