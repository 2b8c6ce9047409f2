// A check of a backend on this CPU, before it is trusted with a key.

#ifndef ISOSIGN_CORE_BACKENDS_SELF_TEST_H_
#define ISOSIGN_CORE_BACKENDS_SELF_TEST_H_

#include "absl/status/status.h"
#include "core/field/backend.h"

namespace isosign {

// Runs every kernel for `prime`, in every lane and without lanes. The results
// must be those of the portable code, and quotients must multiply back.
// INTERNAL if not.
absl::Status SelfTest(const Backend& backend, const Prime& prime);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BACKENDS_SELF_TEST_H_
