#include "core/backends/make_context.h"

#include "core/backends/self_test.h"
#include "core/base/status_macros.h"

namespace isosign {

absl::StatusOr<std::unique_ptr<FieldContext>> MakeTestedContext(
    const Backend& backend, std::span<const Prime* const> primes) {
  auto context = std::make_unique<FieldContext>(backend);
  for (const Prime* prime : primes) {
    ISOSIGN_RETURN_IF_ERROR(SelfTest(context->backend(), *prime));
  }
  return context;
}

}  // namespace isosign
