// Measures the speed of an arithmetic kernel on this CPU, for choosing
// strategies and for admission. A measurement never affects a result.

#ifndef ISOSIGN_CORE_FIELD_TIMING_H_
#define ISOSIGN_CORE_FIELD_TIMING_H_

#include <algorithm>
#include <chrono>

namespace isosign {

// Returns the seconds that one call of `kernel` takes. It is the minimum over a
// few short trials, since interruptions only ever add time.
template <class Kernel>
double TimeKernel(Kernel kernel) {
  constexpr int kTrials = 12;
  constexpr int kCalls = 4;
  auto least = std::chrono::steady_clock::duration::max();
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < kCalls; ++call) kernel();
    least = std::min(least, std::chrono::steady_clock::now() - start);
  }
  // A coarse clock may see no time pass.
  return std::max(std::chrono::duration<double>(least).count(), 1e-9) / kCalls;
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_TIMING_H_
