// Defines a thread-safe cache of public values that are computed at first use.

#ifndef ISOSIGN_CORE_BASE_MEMO_H_
#define ISOSIGN_CORE_BASE_MEMO_H_

#include <map>
#include <mutex>
#include <optional>

namespace isosign {

// A map that computes each value once and keeps it. Nothing is evicted, so the
// keys must come from a small fixed set. Computing a value blocks only the
// threads that want the same value.
template <class Key, class Value>
class Memo {
 public:
  // Returns the value for `key`, and calls `compute()` if there is none yet.
  template <class Compute>
  const Value& Get(const Key& key, Compute compute) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[key];
    lock.unlock();
    std::call_once(slot.once, [&] { slot.value.emplace(compute()); });
    return *slot.value;
  }

 private:
  struct Slot {
    std::once_flag once;
    std::optional<Value> value;
  };

  std::mutex mutex_;
  std::map<Key, Slot> slots_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_MEMO_H_
