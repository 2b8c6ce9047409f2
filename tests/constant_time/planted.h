// Backends with a leak, which every check must catch.

#ifndef ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_
#define ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_

#include "core/field/backend.h"

namespace isosign::testing {

// The bits of a scalar steer a branch around one product, or choose an entry of
// a table.
enum class Leak { kBranch, kIndex };

// `sound` on p434 alone, with the leak in its fixed-base ladder. One a process.
const Backend& Leaking(const Backend& sound, Leak leak);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_
