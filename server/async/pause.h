// A step that only takes time.

#ifndef ISOSIGN_SERVER_ASYNC_PAUSE_H_
#define ISOSIGN_SERVER_ASYNC_PAUSE_H_

#include <chrono>

#include "server/async/async.h"

namespace isosign::server {

// Runs its full length, even if its call is cancelled.
Async<Done> Pause(std::chrono::milliseconds time);

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_PAUSE_H_
