// Defines a bounded cache for values that are slow to load.

#ifndef ISOSIGN_SERVER_KEYSTORE_CACHING_CACHE_H_
#define ISOSIGN_SERVER_KEYSTORE_CACHING_CACHE_H_

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "server/async/async.h"

namespace isosign::server {

// A thread-safe LRU cache. Concurrent misses for one key share one load, and
// errors are never cached.
template <class T>
class Cache {
 public:
  using Value = std::shared_ptr<const T>;

  // Makes a cache whose weights add up to at most `capacity`, unless one value
  // alone exceeds it.
  explicit Cache(
      size_t capacity,
      std::function<size_t(const T&)> weigh = [](const T&) { return 1; })
      : capacity_(capacity), weigh_(std::move(weigh)) {}

  // Returns the value for `key`. It starts `load` only if the value is neither
  // cached nor being loaded.
  Async<Value> Get(std::string key, Async<Value> load) {
    return Async<Value>([this, key = std::move(key),
                         load = std::move(load)](Callback<Value> done) mutable {
      Join(key, {std::move(load), std::move(done)});
    });
  }

  // Drops `key`. A later Get loads it afresh, even if an earlier load is still
  // under way.
  void Forget(const std::string& key) {
    const MutexLock lock(mutex_);
    loading_.erase(key);
    Drop(key);
  }
  // Returns the cached values, most recently used first, so that the caller can
  // check them. Loads that are under way cannot be checked, so their results
  // will not be cached.
  std::vector<Value> SnapshotAndDiscardLoads() {
    const MutexLock lock(mutex_);
    loading_.clear();
    std::vector<Value> values;
    values.reserve(entries_.size());
    for (const auto& [key, value] : entries_) values.push_back(value);
    return values;
  }
  bool empty() const {
    const MutexLock lock(mutex_);
    return entries_.empty();
  }
  // Forgets every key.
  void Clear() {
    const MutexLock lock(mutex_);
    loading_.clear();
    index_.clear();
    entries_.clear();
    weight_ = 0;
  }

 private:
  struct Waiter {
    Async<Value> load;
    Callback<Value> done;
    // Whether it has already waited for a load. Any load that it joins now
    // began after it arrived.
    bool has_waited = false;
  };
  // The callers that wait for another caller's load.
  using Waiters = std::shared_ptr<std::vector<Waiter>>;
  using Entries = std::list<std::pair<std::string, Value>>;

  void Join(const std::string& key, Waiter waiter) {
    MutexLock lock(mutex_);
    if (const auto hit = index_.find(key); hit != index_.end()) {
      entries_.splice(entries_.begin(), entries_, hit->second);
      Value value = hit->second->second;
      lock.Unlock();
      return waiter.done(std::move(value));
    }
    Waiters& slot = loading_[key];
    if (slot) return slot->push_back(std::move(waiter));
    slot = std::make_shared<std::vector<Waiter>>();
    Callback<Value> on_loaded =
        [this, key, waiters = slot,
         done = std::move(waiter.done)](absl::StatusOr<Value> result) mutable {
          FinishLoad(key, waiters, result);
          done(std::move(result));
        };
    lock.Unlock();
    std::move(waiter.load).Start(std::move(on_loaded));
  }

  void FinishLoad(const std::string& key, const Waiters& waiters,
                  const absl::StatusOr<Value>& result) {
    {
      const MutexLock lock(mutex_);
      const auto current = loading_.find(key);
      if (current != loading_.end() && current->second == waiters) {
        loading_.erase(current);
        if (result.ok()) Insert(key, *result);
      }
    }
    // A load runs under its own caller's deadline, and fails if that call does.
    // The waiters then try for themselves. They also do if the load found
    // nothing and began before they arrived, since the value may have been
    // created in between.
    const absl::Status& status = result.status();
    const bool is_callers_error = absl::IsCancelled(status) ||
                                  absl::IsDeadlineExceeded(status) ||
                                  absl::IsResourceExhausted(status);
    for (Waiter& waiter : *waiters) {
      const bool came_late = !std::exchange(waiter.has_waited, true);
      if (is_callers_error || (came_late && absl::IsNotFound(status))) {
        Join(key, std::move(waiter));
      } else {
        waiter.done(result);
      }
    }
  }

  void Insert(const std::string& key, Value value)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    weight_ += weigh_(*value);
    while (weight_ > capacity_ && !entries_.empty()) {
      Drop(entries_.back().first);
    }
    entries_.emplace_front(key, std::move(value));
    index_[key] = entries_.begin();
  }

  void Drop(const std::string& key) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto node = index_.extract(key);
    if (node.empty()) return;
    weight_ -= weigh_(*node.mapped()->second);
    entries_.erase(node.mapped());
  }

  const size_t capacity_;
  const std::function<size_t(const T&)> weigh_;

  mutable Mutex mutex_;
  Entries entries_ ABSL_GUARDED_BY(mutex_);  // The latest first.
  std::unordered_map<std::string, typename Entries::iterator> index_
      ABSL_GUARDED_BY(mutex_);
  std::unordered_map<std::string, Waiters> loading_ ABSL_GUARDED_BY(mutex_);
  size_t weight_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace isosign::server

#endif  // ISOSIGN_SERVER_KEYSTORE_CACHING_CACHE_H_
