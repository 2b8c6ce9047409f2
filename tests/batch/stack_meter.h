// Measures how much stack a function uses, by filling a stack with a pattern,
// running the function on it, and finding the lowest byte that has changed.
//
// The program must be linked with --wrap for WipeStack, so that the meter can
// look at the stack just before each wipe.

#ifndef ISOSIGN_TESTS_BATCH_STACK_METER_H_
#define ISOSIGN_TESTS_BATCH_STACK_METER_H_

#include <cstddef>
#include <functional>

namespace isosign::testing {

// The use of the stack by one function. Sizes are in bytes, to within 1 KiB.
struct StackUse {
  // The number of calls to WipeStack.
  size_t wipes = 0;
  // The most stack that had been used below a call to WipeStack. The wipe must
  // cover this much.
  size_t deepest_before_wipe = 0;
  // The amount that WipeStack was seen to zero.
  size_t wiped = 0;
  // The most stack that the function needed, including the wipes.
  size_t total = 0;
};

// Runs `function` on a new thread with 1 MiB of stack, and waits for it.
StackUse MeasureStack(const std::function<void()>& function);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_BATCH_STACK_METER_H_
