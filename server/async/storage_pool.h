// The threads that wait for the key store, so that no other has to.

#ifndef ISOSIGN_SERVER_ASYNC_STORAGE_POOL_H_
#define ISOSIGN_SERVER_ASYNC_STORAGE_POOL_H_

#include <condition_variable>
#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "common/mutex.h"
#include "core/engine/fair_queue.h"

namespace isosign::server {

// Callers take turns. Destroying it finishes the chores that are queued.
class StoragePool {
 public:
  // Called once: on a thread of the pool with OK, or inside Post with a
  // refusal.
  using Function = absl::AnyInvocable<void(const absl::Status&)>;

  explicit StoragePool(size_t threads);

  void Post(const std::string& caller, Function function);

 private:
  void Work(const std::stop_token& stop);

  Mutex mutex_;
  std::condition_variable_any posted_;
  batch::FairQueue<Function> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_STORAGE_POOL_H_
