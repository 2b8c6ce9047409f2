#include "core/batch/run_batch.h"

#include <utility>

#include "core/base/secret.h"

namespace isosign::batch {

bool UsesLanes(const AnyStep& step, size_t rounds) {
  return !step.is_scalar() && rounds > step.lone_rounds();
}

Mask RunBatch(const AnyStep& step, const Backend& backend, Inverter& inverter,
              std::span<void* const> rounds) {
  const Field field(*step.work().prime,
                    UsesLanes(step, rounds.size()) ? backend : *backend.scalar,
                    rounds.size());
  Mask passed = step.Run(field, inverter, rounds);
  WipeStack();
  // It is safe to reveal which rounds failed, since the caller learns anyway
  // whether its request failed. A round on our own secrets fails only through a
  // fault, or through a rare accident after which the job starts again with
  // fresh randomness. Any other round fails because of what the caller sent.
  return Declassified(std::move(passed));
}

}  // namespace isosign::batch
