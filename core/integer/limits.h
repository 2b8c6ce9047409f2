// Checks the counts and widths that almost always suffice, but are not proved
// to.
//
// Constant time needs a fixed count for each reduction, a fixed width for each
// number, and a cap for each search. A function that would exceed one of these
// limits returns nullopt, and its caller starts again from fresh randomness.

#ifndef ISOSIGN_CORE_INTEGER_LIMITS_H_
#define ISOSIGN_CORE_INTEGER_LIMITS_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "core/integer/int.h"

namespace isosign::integer {

// Checks amounts against their limits. Each `name` says which amount it is, for
// the observer.
class Limits {
 public:
  // A callback that receives each amount with its limit. The amounts are
  // secret, so it is only for tests. If it returns false, the amount counts as
  // too large.
  using Observer =
      std::function<bool(std::string_view name, uint64_t used, int limit)>;

  explicit Limits(Observer observer = nullptr)
      : observer_(std::move(observer)) {}

  // Returns whether `used` is at most `limit`. The answer becomes public.
  [[nodiscard]] bool Allow(std::string_view name, uint64_t used,
                           int limit) const;

  // Returns whether `value` fits in `bits` bits, and if so narrows it to that
  // width.
  [[nodiscard]] bool Narrow(std::string_view name, Int& value, int bits) const;

  // Calls `trial` until it returns a value, at most `cap` times. Returns that
  // value, or an empty one if there is none.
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

// Returns whether a search's candidate failed one test, and declassifies that
// bit. "Side channels" in docs/reference/security.md lists every search that
// may call this.
bool Rejects(uint64_t failed);

}  // namespace isosign::integer

#endif  // ISOSIGN_CORE_INTEGER_LIMITS_H_
