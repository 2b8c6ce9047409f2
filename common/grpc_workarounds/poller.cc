#include "common/grpc_workarounds/poller.h"

#include <grpcpp/completion_queue.h>

#include <chrono>

#include "common/mutex.h"
#include "common/sleep.h"

namespace isosign {
namespace {

// A thread that polled all the time would take the replies from the threads
// that wait for them, at the cost of a context switch for each.
constexpr std::chrono::milliseconds kPause(95);
constexpr std::chrono::milliseconds kPollTime(5);

Mutex poller_mutex;
std::weak_ptr<const std::jthread> running ABSL_GUARDED_BY(poller_mutex);

void Poll(const std::stop_token& stop) {
  grpc::CompletionQueue empty;
  void* tag = nullptr;
  bool ok = false;
  while (SleepUnlessStopped(stop, kPause)) {
    empty.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kPollTime);
  }
  empty.Shutdown();
  while (empty.Next(&tag, &ok)) {
  }
}

}  // namespace

std::shared_ptr<const std::jthread> SharedPoller() {
  const MutexLock lock(poller_mutex);
  std::shared_ptr<const std::jthread> poller = running.lock();
  if (!poller) running = poller = std::make_shared<std::jthread>(Poll);
  return poller;
}

}  // namespace isosign
