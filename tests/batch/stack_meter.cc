#include "tests/batch/stack_meter.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/base/check.h"

// The linker sends calls of isosign::WipeStack to the second of these, and
// gives the original the name of the first.
void RealWipeStack() __asm__("__real__ZN7isosign9WipeStackEv");
void MeasuredWipeStack() __asm__("__wrap__ZN7isosign9WipeStackEv");

namespace isosign::testing {
namespace {

constexpr size_t kStackSize = 1 << 20;
constexpr size_t kBlockSize = 1024;
constexpr uint8_t kPaint = 0xa5;
// The meter leaves this much below its own frame unpainted, for its own calls.
constexpr size_t kMeterFrames = 2 * kBlockSize;

// The state of one measurement. The stack grows down towards `bottom`.
struct Meter {
  // Returns the lowest block that is no longer all paint.
  uint8_t* LowestUsed() const {
    uint8_t* block = bottom;
    while (std::memcmp(block, painted.data(), kBlockSize) == 0) {
      block += kBlockSize;
    }
    return block;
  }

  // Paints over what has been used below `frame`, and returns the size of that.
  size_t Repaint(uint8_t* frame) {
    uint8_t* lowest = LowestUsed();
    use.total = std::max<size_t>(use.total, top - lowest);
    const size_t depth = frame - lowest;
    if (depth > kMeterFrames) std::memset(lowest, kPaint, depth - kMeterFrames);
    return depth;
  }

  // Measures the use of the stack below `frame`, and then the wipe of it.
  void Wipe(uint8_t* frame) {
    ++use.wipes;
    use.deepest_before_wipe = std::max(use.deepest_before_wipe, Repaint(frame));
    RealWipeStack();
    const uint8_t* lowest_zero = frame - kMeterFrames;
    while (std::memcmp(lowest_zero - kBlockSize, zeros.data(), kBlockSize) ==
           0) {
      lowest_zero -= kBlockSize;
    }
    use.wiped = frame - lowest_zero;
    Repaint(frame);
  }

  const std::function<void()>& function;
  uint8_t* bottom;
  uint8_t* top = nullptr;
  StackUse use;
  const std::vector<uint8_t> painted = std::vector<uint8_t>(kBlockSize, kPaint);
  const std::vector<uint8_t> zeros = std::vector<uint8_t>(kBlockSize);
};

// The measurement that this thread belongs to, if any.
thread_local Meter* current_meter = nullptr;

void* RunMeasured(void* argument) {
  Meter& meter = *static_cast<Meter*>(argument);
  meter.top = static_cast<uint8_t*>(__builtin_frame_address(0));
  current_meter = &meter;
  meter.function();
  meter.Repaint(meter.top);
  return nullptr;
}

}  // namespace

StackUse MeasureStack(const std::function<void()>& function) {
  void* stack = mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ISOSIGN_CHECK(stack != MAP_FAILED);
  std::memset(stack, kPaint, kStackSize);
  Meter meter{.function = function, .bottom = static_cast<uint8_t*>(stack)};

  pthread_attr_t attributes;
  pthread_t thread;
  ISOSIGN_CHECK(pthread_attr_init(&attributes) == 0);
  ISOSIGN_CHECK(pthread_attr_setstack(&attributes, stack, kStackSize) == 0);
  ISOSIGN_CHECK(pthread_create(&thread, &attributes, RunMeasured, &meter) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  munmap(stack, kStackSize);
  return meter.use;
}

}  // namespace isosign::testing

void MeasuredWipeStack() {
  using isosign::testing::current_meter;
  if (current_meter == nullptr) return RealWipeStack();
  current_meter->Wipe(static_cast<uint8_t*>(__builtin_frame_address(0)));
}
