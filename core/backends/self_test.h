// Checks a backend on this CPU, before it is trusted with a key.

#ifndef ISOSIGN_CORE_BACKENDS_SELF_TEST_H_
#define ISOSIGN_CORE_BACKENDS_SELF_TEST_H_

#include "absl/status/status.h"
#include "core/field/backend.h"

namespace isosign {

// Runs every arithmetic kernel for `prime`, in every lane of `backend` and on
// its scalar backend. Returns INTERNAL unless the results match those of the
// portable code, and a quotient times its denominator gives back its numerator.
absl::Status SelfTest(const Backend& backend, const Prime& prime);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BACKENDS_SELF_TEST_H_
