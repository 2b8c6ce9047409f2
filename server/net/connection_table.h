// Keeps the open connections of one port within a limit.
//
// A full table makes room for a newcomer, so that nobody can shut others out by
// holding connections. Those that have made no call go first once there are
// many, since anyone who can reach the port can open them.

#ifndef ISOSIGN_SERVER_NET_CONNECTION_TABLE_H_
#define ISOSIGN_SERVER_NET_CONNECTION_TABLE_H_

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "server/net/connection.h"

namespace isosign::server {

using ConnectionPtr = std::shared_ptr<const Connection>;

// The connections of one port. It is thread-safe, but only one thread may call
// Admit.
class ConnectionTable {
 public:
  // `on_drop` is told of each connection that is closed or refused for the sake
  // of the limit.
  ConnectionTable(size_t limit, std::function<void(const Connection&)> on_drop)
      : limit_(limit), on_drop_(std::move(on_drop)) {}

  size_t limit() const { return limit_; }
  size_t CountOpen();

  // Adds a new connection. It is refused if the table is full, and its own
  // address already holds as many as anyone. It is also refused if a live
  // connection comes from the same address and port.
  [[nodiscard]] bool Admit(const ConnectionPtr& connection);

  // Finds the connection from `peer`, and records that `caller` has made a call
  // on it. Returns null if there is none.
  ConnectionPtr Claim(const std::string& peer, const std::string& caller);

  // Returns the connections of `caller`, and those from `host` that have made
  // no call yet.
  std::vector<ConnectionPtr> FindAllOf(const std::string& caller,
                                       const std::string& host);

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    ConnectionPtr connection;
    // Its address, until its first call shows who the caller is.
    std::string owner;
    bool has_called = false;
  };
  using Entries = std::list<Entry>;

  void ForgetClosed() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Erase(Entries::iterator entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Picks the connection to evict. Returns the end of the list if the new one
  // should be refused instead.
  Entries::iterator ChooseVictim(const std::string& newcomer)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void Evict(ConnectionPtr victim);

  const size_t limit_;
  const std::function<void(const Connection&)> on_drop_;
  // The connections that were evicted last. Only Admit uses this.
  std::deque<ConnectionPtr> closing_;

  Mutex mutex_;
  Entries entries_ ABSL_GUARDED_BY(mutex_);  // The oldest first.
  std::unordered_map<std::string, Entries::iterator> by_peer_
      ABSL_GUARDED_BY(mutex_);
  Clock::time_point last_sweep_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_NET_CONNECTION_TABLE_H_
