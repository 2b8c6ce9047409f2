#include "server/async/timer.h"

namespace isosign::server {

Timer::Timer(std::chrono::milliseconds delay)
    : delay_(delay),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

Async<Done> Timer::Wait() {
  return Async<Done>([this](Callback<Done> done) {
    const MutexLock lock(mutex_);
    waits_.emplace_back(Clock::now() + delay_, std::move(done));
    added_.notify_one();
  });
}

void Timer::Run(const std::stop_token& stop) {
  const auto has_waits = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !waits_.empty();
  };
  MutexLock lock(mutex_);
  while (added_.wait(mutex_, stop, has_waits)) {
    auto [time, done] = std::move(waits_.front());
    waits_.pop_front();
    lock.Unlock();
    std::this_thread::sleep_until(time);
    std::exchange(done, nullptr)(Done());
    lock.Lock();
  }
}

}  // namespace isosign::server
