#include "server/net/connection.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <array>

#include "absl/strings/str_cat.h"
#include "common/descriptor.h"

namespace isosign::server {
namespace {

std::string Written(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(family, address, text.data(), text.size());
}

// This must agree with gRPC's name for the peer, once that is decoded.
std::string HostOf(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
    return "ipv4:" + Written(AF_INET, &v4.sin_addr);
  }
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(address);
  if (IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr)) {
    return "ipv4:" + Written(AF_INET, &v6.sin6_addr.s6_addr[12]);
  }
  const std::string scope =
      v6.sin6_scope_id == 0 ? "" : absl::StrCat("%", v6.sin6_scope_id);
  return absl::StrCat("ipv6:[", Written(AF_INET6, &v6.sin6_addr), scope, "]");
}

}  // namespace

Connection::Connection(int descriptor, const sockaddr_storage& address)
    : descriptor_(descriptor), host_(HostOf(address)) {
  // Both families keep the port in the same place.
  const auto port = reinterpret_cast<const sockaddr_in&>(address).sin_port;
  peer_ = absl::StrCat(host_, ":", ntohs(port));
  struct stat facts{};
  if (fstat(descriptor, &facts) == 0) inode_ = facts.st_ino;
}

bool Connection::IsThisSocket(int descriptor) const {
  struct stat facts{};
  return fstat(descriptor, &facts) == 0 && S_ISSOCK(facts.st_mode) &&
         facts.st_ino == inode_;
}

bool Connection::IsConnected() const {
  sockaddr_storage peer{};
  socklen_t size = sizeof(peer);
  auto* generic = reinterpret_cast<sockaddr*>(&peer);
  return getpeername(descriptor_, generic, &size) == 0 && IsOpen();
}

void Connection::Abort() const {
  aborted_ = true;
  // Nobody else can close the copy between the check and the reset.
  const Descriptor copy(fcntl(descriptor_, F_DUPFD_CLOEXEC, 0));
  if (!IsThisSocket(*copy)) return;
  // After a mere shutdown, the library would still read what has arrived.
  const sockaddr nowhere = {.sa_family = AF_UNSPEC};
  if (connect(*copy, &nowhere, sizeof(nowhere)) != 0)
    shutdown(*copy, SHUT_RDWR);
}

size_t Connection::BytesUnread() const {
  int size = 0;
  return ioctl(descriptor_, FIONREAD, &size) == 0 && IsOpen() ? size : 0;
}

uint64_t Connection::BytesReceived() const {
  tcp_info info{};
  socklen_t size = sizeof(info);
  getsockopt(descriptor_, IPPROTO_TCP, TCP_INFO, &info, &size);
  return IsOpen() ? info.tcpi_bytes_received : 0;
}

}  // namespace isosign::server
