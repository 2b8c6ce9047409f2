// Estimates the cost of work that has no field arithmetic, for admission.

#ifndef ISOSIGN_CORE_SCHEMES_SCALAR_COST_H_
#define ISOSIGN_CORE_SCHEMES_SCALAR_COST_H_

#include <cstddef>

#include "core/batch/work.h"

namespace isosign {

// Returns the cost of work that takes `microseconds` on the CPU of
// docs/reference/performance.md, where a product of words takes about a
// nanosecond. The engine scales it to the CPU that it runs on.
constexpr batch::Work ScalarCost(double microseconds) {
  return {.word_products = 1000 * microseconds};
}

// Returns the cost of hashing `bytes` bytes once with SHAKE256, our slowest
// hash.
constexpr batch::Work HashCost(size_t bytes) {
  constexpr double kBytesInMicrosecond = 600;
  return ScalarCost(static_cast<double>(bytes) / kBytesInMicrosecond);
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SCALAR_COST_H_
