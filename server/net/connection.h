// Tracks an accepted socket that a library owns, and closes without telling us.

#ifndef ISOSIGN_SERVER_NET_CONNECTION_H_
#define ISOSIGN_SERVER_NET_CONNECTION_H_

#include <sys/socket.h>
#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

namespace isosign::server {

// A thread-safe view of one socket. Its descriptor may be closed and reused at
// any moment, so the socket is identified by its inode.
class Connection {
 public:
  // `descriptor` must stay open until this returns.
  Connection(int descriptor, const sockaddr_storage& address);

  int descriptor() const { return descriptor_; }
  // Returns the client's address, such as "ipv4:10.0.0.7" or "ipv6:[fd00::7]".
  const std::string& host() const { return host_; }
  // Returns the same with a colon and the client's port.
  const std::string& peer() const { return peer_; }

  bool IsOpen() const { return IsThisSocket(descriptor_); }
  // Returns false once the connection has ended, even if the library has not
  // closed the socket yet.
  bool IsConnected() const;
  // Resets the connection and drops all that the kernel holds for it, which
  // makes the library close it.
  void Abort() const;
  bool aborted() const { return aborted_; }
  // Returns how many bytes the client has sent that the library has not yet
  // read.
  size_t BytesUnread() const;
  // Returns how many bytes the client has sent, by the kernel's count, or 0
  // once it is closed.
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
