// Makes a context whose backend has been tested on this CPU.

#ifndef ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_
#define ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_

#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "core/field/field_context.h"

namespace isosign {

// Makes a context for `backend`, and runs SelfTest in it on each of `primes`.
// Returns INTERNAL if an arithmetic kernel gives a wrong result.
absl::StatusOr<std::unique_ptr<FieldContext>> MakeTestedContext(
    const Backend& backend, std::span<const Prime* const> primes);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_
