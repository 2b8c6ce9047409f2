// An accepted socket that a library owns, and closes without telling us.

#ifndef ISOSIGN_SERVER_NET_CONNECTION_H_
#define ISOSIGN_SERVER_NET_CONNECTION_H_

#include <sys/socket.h>
#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

namespace isosign::server {

// Its descriptor may be closed and reused at any moment, so the socket is known
// by its inode. All of this is safe from any thread.
class Connection {
 public:
  // `descriptor` must stay open until this returns.
  Connection(int descriptor, const sockaddr_storage& address);

  int descriptor() const { return descriptor_; }
  // The client's address, such as "ipv4:10.0.0.7" or "ipv6:[fd00::7]".
  const std::string& host() const { return host_; }
  // The same with a colon and the client's port.
  const std::string& peer() const { return peer_; }

  bool IsOpen() const { return IsThisSocket(descriptor_); }
  // Resets the connection and drops all that the kernel holds for it, which
  // makes the library close it.
  void Abort() const;
  bool aborted() const { return aborted_; }
  // What the client has sent and the library has not yet read.
  size_t BytesUnread() const;
  // All that the client has sent so far, by the kernel's count. 0 once closed.
  uint64_t BytesReceived() const;

 private:
  bool IsThisSocket(int descriptor) const;

  const int descriptor_;
  ino_t inode_ = 0;
  std::string host_;
  std::string peer_;
  mutable std::atomic<bool> aborted_ = false;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_NET_CONNECTION_H_
