// The thread that waits for the disk, so that no other has to.

#ifndef ISOSIGN_SERVER_ASYNC_STORAGE_THREAD_H_
#define ISOSIGN_SERVER_ASYNC_STORAGE_THREAD_H_

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "absl/functional/any_invocable.h"
#include "server/async/refusal.h"

namespace isosign::server {

// Runs chores one at a time, in order. Destroying it finishes those queued.
class StorageThread {
 public:
  StorageThread();

  // A place in the queue, for as long as the share is held.
  absl::StatusOr<Budget::Share> Reserve() { return places_.Take(1); }
  void Post(Budget::Share place, absl::AnyInvocable<void()> chore);

 private:
  struct Entry {
    Budget::Share place;
    absl::AnyInvocable<void()> chore;
  };

  void Work(const std::stop_token& stop);

  Budget places_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<Entry> queue_;  // Guarded by mutex_.
  std::jthread thread_;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_ASYNC_STORAGE_THREAD_H_
