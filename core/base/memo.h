// Public values that are computed at first use and kept.

#ifndef ISOSIGN_CORE_BASE_MEMO_H_
#define ISOSIGN_CORE_BASE_MEMO_H_

#include <map>
#include <mutex>
#include <optional>

namespace isosign {

// Nothing is evicted, so keys must come from a small fixed set. Computing one
// value holds up only those who want the same one.
template <class Key, class Value>
class Memo {
 public:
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
