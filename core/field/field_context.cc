#include "core/field/field_context.h"

namespace isosign {

FieldContext::FieldContext(const Backend& backend,
                           std::optional<KernelCosts> given_costs)
    : backend_(backend),
      scalar_backend_(*backend.scalar),
      given_costs_(given_costs) {
  backend_.context = scalar_backend_.context = this;
  backend_.scalar = backend.scalar == &backend ? &backend_ : &scalar_backend_;
  scalar_backend_.scalar = &scalar_backend_;
}

const FieldContext& FieldContext::Default() {
  static const auto& context = *new FieldContext(*AvailableBackends().back());
  return context;
}

}  // namespace isosign
