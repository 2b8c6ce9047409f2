// Makes a context whose backend has been tested on this CPU.

#ifndef ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_
#define ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_

#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "core/field/field_context.h"

namespace isosign {

// Runs SelfTest on each of `primes` in the new context. Returns INTERNAL if a
// kernel gives a wrong result.
absl::StatusOr<std::unique_ptr<FieldContext>> MakeTestedContext(
    const Backend& backend, std::span<const Prime* const> primes);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BACKENDS_MAKE_CONTEXT_H_
