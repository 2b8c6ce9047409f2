// Keeps an idle client's connections alive.

#ifndef ISOSIGN_CLIENT_POLLER_H_
#define ISOSIGN_CLIENT_POLLER_H_

#include <memory>
#include <thread>

namespace isosign {

// gRPC reads its sockets only while a call waits, and otherwise every 5 s. That
// is too seldom to see a ping answered, a connection made or a replica's health
// change. This thread, one for the process, looks ten times a second for as
// long as someone holds it.
std::shared_ptr<const std::jthread> SharedPoller();

}  // namespace isosign

#endif  // ISOSIGN_CLIENT_POLLER_H_
