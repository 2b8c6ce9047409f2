// Provides backends with a leak, which every check must catch.

#ifndef ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_
#define ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_

#include "core/field/backend.h"

namespace isosign::testing {

// The kinds of leak: the bits of a scalar decide a branch around one product,
// or choose an entry of a table.
enum class Leak { kBranch, kIndex };

// Returns a copy of `sound` for p434 only, with the leak in its fixed-base
// ladder. A process can have only one.
const Backend& Leaking(const Backend& sound, Leak leak);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_H_
