// Defines a mutex whose use clang checks with -Wthread-safety. Mark the data
// that it protects with ABSL_GUARDED_BY, and functions that expect it to be
// held with ABSL_EXCLUSIVE_LOCKS_REQUIRED.
//
// It wraps std::mutex, which has no annotations in libstdc++. absl::Mutex has
// them, but ThreadSanitizer cannot see into Debian's prebuilt Abseil.

#ifndef ISOSIGN_COMMON_MUTEX_H_
#define ISOSIGN_COMMON_MUTEX_H_

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace isosign {

// An annotated std::mutex. A std::condition_variable_any can wait on it.
class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mutex_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { mutex_.unlock(); }

  // Tells the analysis that the caller holds the mutex. Use it in a lambda that
  // runs under a lock, which the analysis cannot follow. It checks nothing.
  void AssertHeld() const ABSL_ASSERT_EXCLUSIVE_LOCK() {}

 private:
  std::mutex mutex_;
};

// Holds a Mutex until the end of the scope. It can be released and taken again
// before then.
class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : lock_(mutex) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  void Unlock() ABSL_UNLOCK_FUNCTION() { lock_.unlock(); }
  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { lock_.lock(); }

 private:
  std::unique_lock<Mutex> lock_;
};

}  // namespace isosign

#endif  // ISOSIGN_COMMON_MUTEX_H_
