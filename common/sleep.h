// Provides an interruptible sleep, for threads that do periodic work.

#ifndef ISOSIGN_COMMON_SLEEP_H_
#define ISOSIGN_COMMON_SLEEP_H_

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace isosign {

// Sleeps for `time` and returns true, or returns false as soon as the thread is
// asked to stop.
inline bool SleepUnlessStopped(const std::stop_token& stop,
                               std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(
      lock, stop, time, [&] { return stop.stop_requested(); });
}

}  // namespace isosign

#endif  // ISOSIGN_COMMON_SLEEP_H_
