// Provides the threads that block on the database, so that no other thread has
// to.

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

// A thread pool whose queue lets callers take turns. Its destructor runs what
// is still queued.
class StoragePool {
 public:
  // A unit of work. It is called exactly once: with OK on a thread of the pool,
  // or with a refusal inside Post.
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
