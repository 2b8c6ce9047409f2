#include "core/batch/run_batch.h"

#include <utility>

#include "core/base/secret.h"

namespace isosign::batch {

const Backend& BackendForBatch(const AnyStep& step, const Backend& backend,
                               size_t rounds) {
  return step.is_scalar() || rounds <= step.lone_rounds() ? *backend.scalar
                                                          : backend;
}

Mask RunBatch(const AnyStep& step, const Backend& backend, Inverter& inverter,
              std::span<void* const> rounds) {
  const Field field(*step.work().prime,
                    BackendForBatch(step, backend, rounds.size()),
                    rounds.size());
  Mask passed = step.Run(field, inverter, rounds);
  WipeStack();
  // The caller learns whether its request failed. Rounds on our own secrets
  // fail only by a fault or by a rare accident, after which the job starts
  // again from fresh randomness. The others fail by what the caller sent.
  return Declassified(std::move(passed));
}

}  // namespace isosign::batch
