// The counts and widths that hold almost always, and not by proof.
//
// Constant time needs a fixed count for each reduction, a fixed width for each
// number, and a cap for each search. A function that would pass one returns
// nothing, and its caller starts again from fresh randomness.

#ifndef ISOSIGN_CORE_INTEGER_LIMITS_H_
#define ISOSIGN_CORE_INTEGER_LIMITS_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "core/integer/int.h"

namespace isosign::integer {

class Limits {
 public:
  // Is told each secret amount with its limit, and so is only for tests. If it
  // returns false, the amount counts as too large.
  using Observer =
      std::function<bool(std::string_view name, uint64_t used, int limit)>;

  explicit Limits(Observer observer = nullptr)
      : observer_(std::move(observer)) {}

  // Whether `used` is at most `limit`. The answer becomes public.
  [[nodiscard]] bool Allow(std::string_view name, uint64_t used,
                           int limit) const;

  // Whether the value fits the width. If it does, it is given that width.
  [[nodiscard]] bool Narrow(std::string_view name, Int& value, int bits) const;

  // Calls `trial` until it returns a value, at most `cap` times.
  template <class Trial>
  auto Search(std::string_view name, int cap, Trial trial) const
      -> decltype(trial()) {
    for (int count = 1; count <= cap; ++count) {
      if (auto found = trial()) {
        return Allow(name, count, cap) ? found : decltype(found)();
      }
    }
    return {};
  }

 private:
  Observer observer_;
};

// Makes public whether a candidate of a search failed one test. "Side channels"
// in docs/reference/security.md lists every search that may call this.
bool Rejects(uint64_t failed);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_LIMITS_H_
