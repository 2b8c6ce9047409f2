// Provides fairness between callers: a queue in which they take turns, and a
// rule for sharing a limited resource.

#ifndef ISOSIGN_CORE_ENGINE_FAIR_QUEUE_H_
#define ISOSIGN_CORE_ENGINE_FAIR_QUEUE_H_

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <utility>

namespace isosign::batch {

// Returns whether a caller that holds `own` units of a resource may take
// another, when `left` units are free. One caller stops at 7/8 of the whole,
// and n greedy callers stop at 7/(7n + 1) each, so a newcomer always finds room
// (Choudhury and Hahne, 1998).
constexpr bool WithinFairShare(size_t own, size_t left) {
  return left > 0 && own <= 7 * left;
}

// A round-robin queue. Callers take turns, and each caller's items leave in the
// order in which they arrived.
template <class T>
class FairQueue {
 public:
  void Push(const std::string& caller, T item) {
    const auto [entry, is_new] = items_.try_emplace(caller);
    if (is_new) line_.push_back(entry);
    entry->second.push_back(std::move(item));
    ++size_;
  }

  // Removes and returns the oldest item of the caller whose turn it is. The
  // queue must not be empty.
  T Pop() {
    const auto entry = line_.front();
    line_.pop_front();
    T item = std::move(entry->second.front());
    entry->second.pop_front();
    --size_;
    if (entry->second.empty()) {
      items_.erase(entry);
    } else {
      line_.push_back(entry);
    }
    return item;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Returns whether `caller` may add an item, if the queue is to hold at most
  // `limit` items.
  bool HasRoomFor(const std::string& caller, size_t limit) const {
    const auto entry = items_.find(caller);
    const size_t own = entry == items_.end() ? 0 : entry->second.size();
    return size_ < limit && WithinFairShare(own, limit - size_);
  }

 private:
  using Items = std::map<std::string, std::deque<T>>;

  // The items of each caller that has any.
  Items items_;
  // Those callers, in the order of their turns.
  std::deque<typename Items::iterator> line_;
  size_t size_ = 0;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_ENGINE_FAIR_QUEUE_H_
