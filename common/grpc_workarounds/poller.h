// Keeps an idle client's connections alive.
//
// gRPC reads its sockets only while a call waits, and otherwise every 5 s. That
// is too seldom to see a ping answered, a connection made or a replica's health
// change.
//
// Needed by: gRPC 1.51. Whether later versions need it is not known.

#ifndef ISOSIGN_COMMON_GRPC_WORKAROUNDS_POLLER_H_
#define ISOSIGN_COMMON_GRPC_WORKAROUNDS_POLLER_H_

#include <memory>
#include <thread>

namespace isosign {

// Returns the process's one polling thread, which lets gRPC read its sockets
// ten times a second for as long as someone holds the result.
std::shared_ptr<const std::jthread> SharedPoller();

}  // namespace isosign

#endif  // ISOSIGN_COMMON_GRPC_WORKAROUNDS_POLLER_H_
