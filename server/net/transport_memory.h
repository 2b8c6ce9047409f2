// Bounds the memory that gRPC holds while it waits for clients: for requests
// that are still arriving, replies that are not yet read, and idle streams.
//
// gRPC delivers a request only when it is complete, and does not say how much
// of it has arrived. So that is computed as what the kernel has received on the
// connection, minus the requests that have been delivered.
//
// When the total exceeds the limit, memory is taken from the caller that holds
// the most, on its largest connection. Its waiting calls are refused. If unread
// replies are the cause, the connection is closed, since nothing else frees
// those.
//
// gRPC allocates every call that it reads, long before it tells us of them all.
// So unless uploads are the cause, the caller also loses each connection on
// which many more calls wait to be read.

#ifndef ISOSIGN_SERVER_NET_TRANSPORT_MEMORY_H_
#define ISOSIGN_SERVER_NET_TRANSPORT_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "common/mutex.h"
#include "server/net/connection_table.h"

namespace isosign::server {

// Enforces --transport-memory, in sweeps on a thread of its own. It is
// thread-safe.
class TransportMemory {
 private:
  enum class State { kServing, kReceiving, kIdle, kSending };
  // Ends a call's wait with a refusal, unless the wait is over. It is called on
  // another thread, and may outlive the call.
  using Refuse = std::function<void()>;
  struct Entry {
    State state = State::kServing;
    size_t reply_size = 0;
    Refuse refuse;
  };
  struct Ledger;

 public:
  // Tracks what one call holds, for as long as gRPC keeps the call.
  class Account {
   public:
    // A call with a null `connection` is not counted.
    Account(TransportMemory& memory, const ConnectionPtr& connection,
            const std::string& caller);
    Account(const Account&) = delete;
    Account& operator=(const Account&) = delete;
    ~Account();

    // Returns whether its connection has been closed, which gRPC may not know
    // yet.
    bool IsCutOff() const;

    // Each of these says what the call does from now on.
    void Receive(Refuse refuse);
    void Idle(Refuse refuse);
    void Send(size_t size);
    // The server's own work is counted elsewhere. `received` is the size of the
    // message that has just come, if one has.
    void Serve(size_t received = 0);

   private:
    void Change(Entry entry, size_t received = 0);

    TransportMemory& memory_;
    const Connection* const connection_;  // Its ledger keeps it alive.
    Ledger* ledger_ ABSL_PT_GUARDED_BY(memory_.mutex_) = nullptr;
    std::list<Entry>::iterator entry_;
  };

  // `on_close` is told of each connection that is closed. `connections` must
  // outlive this.
  TransportMemory(size_t limit, ConnectionTable& connections,
                  std::function<void(const Connection&)> on_close);

  size_t limit() const { return limit_; }
  // Returns the total, as of the last sweep.
  size_t held() const;

 private:
  // What one connection holds.
  struct Ledger {
    size_t held() const { return waiting + uploaded + unsent; }

    std::string caller;
    std::list<Entry> calls;
    // The bytes received that belong to no request that is still arriving.
    uint64_t explained = 0;
    bool changed = true;  // Since the last sweep.
    // These three are as of the last sweep.
    size_t waiting = 0;
    size_t uploaded = 0;
    size_t unsent = 0;
  };
  using Ledgers = std::map<ConnectionPtr, Ledger>;

  void Sweep();
  void Close(const Connection& connection);
  static void Measure(const Connection& connection, Ledger& ledger);
  // Finds the largest connection of the largest caller. Returns the end if no
  // open connection holds at least `least`.
  Ledgers::iterator FindLargestHolder(size_t least)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t limit_;
  ConnectionTable& connections_;
  const std::function<void(const Connection&)> on_close_;
  mutable Mutex mutex_;
  Ledgers ledgers_ ABSL_GUARDED_BY(mutex_);
  size_t held_ ABSL_GUARDED_BY(mutex_) = 0;
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_NET_TRANSPORT_MEMORY_H_
