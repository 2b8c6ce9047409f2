#include "isosign/context.h"

#include <limits>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "api/internals.h"
#include "core/backends/make_context.h"
#include "core/base/status_macros.h"
#include "core/batch/inline_executor.h"
#include "core/engine/engine_executor.h"
#include "core/schemes/verifiers.h"

namespace isosign::api {
namespace {

constexpr int kMaxWorkers = 1024;

absl::StatusOr<std::unique_ptr<batch::Engine>> StartEngine(
    const Backend& backend, int workers) {
  try {
    // Every caller waits for its own jobs, so the queue cannot grow without
    // bound, and nothing needs to be refused.
    return std::make_unique<batch::Engine>(batch::EngineOptions{
        .backend = &backend,
        .workers = workers,
        .max_waiting_jobs = std::numeric_limits<int>::max(),
    });
  } catch (const std::system_error& error) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "cannot start the threads of ", workers, " workers: ", error.what()));
  }
}

}  // namespace

Context::Context(std::shared_ptr<const State> state)
    : state_(std::move(state)) {}

absl::StatusOr<Context> Context::Create(const ContextOptions& options) {
  if (options.workers < 0 || options.workers > kMaxWorkers) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a context has 0 to ", kMaxWorkers, " workers, not ", options.workers));
  }
  ISOSIGN_ASSIGN_OR_RETURN(const Backend* chosen, FindBackend(options.backend));
  auto state = std::make_shared<State>();
  state->allow_broken = options.allow_broken;
  ISOSIGN_ASSIGN_OR_RETURN(
      state->field_context,
      MakeTestedContext(*chosen,
                        VerifyingAlgorithms().Primes(options.allow_broken)));

  const Backend& backend = state->field_context->backend();
  if (options.workers == 0) {
    state->executor = std::make_unique<batch::InlineExecutor>(backend);
  } else {
    ISOSIGN_ASSIGN_OR_RETURN(state->engine,
                             StartEngine(backend, options.workers));
    state->executor = std::make_unique<batch::EngineExecutor>(*state->engine);
  }
  return Context(std::move(state));
}

std::string Context::backend() const {
  return state_->field_context->backend().name;
}

}  // namespace isosign::api
