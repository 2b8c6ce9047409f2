// Lets a coroutine wait for some time without blocking a thread.

#ifndef ISOSIGN_SERVER_ASYNC_TIMER_H_
#define ISOSIGN_SERVER_ASYNC_TIMER_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>
#include <utility>

#include "common/mutex.h"
#include "server/async/async.h"

namespace isosign::server {

// Resumes coroutines after a fixed delay, on a thread of its own. Its
// destructor waits for the delays that have begun.
class Timer {
 public:
  explicit Timer(std::chrono::milliseconds delay);

  // Waits for the whole delay, even if the call is cancelled meanwhile.
  Async<Done> Wait();

 private:
  using Clock = std::chrono::steady_clock;

  void Run(const std::stop_token& stop);

  const std::chrono::milliseconds delay_;
  Mutex mutex_;
  std::condition_variable_any added_;
  // The delay is fixed, so these are in the order of their times.
  std::deque<std::pair<Clock::time_point, Callback<Done>>> waits_
      ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_TIMER_H_
