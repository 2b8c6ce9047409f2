// Runs a step on one batch of rounds. The engine's workers and the inline
// executor both use this.

#ifndef ISOSIGN_CORE_BATCH_RUN_BATCH_H_
#define ISOSIGN_CORE_BATCH_RUN_BATCH_H_

#include <cstddef>
#include <span>

#include "core/batch/step.h"

namespace isosign::batch {

// The maximum number of rounds in a batch. More would not fit in the CPU's
// cache.
inline constexpr size_t kLargestBatch = 64;

// The message of the INTERNAL error that ends a job whose SureStages fail.
inline constexpr char kSureRoundFailed[] =
    "an internal consistency check failed";

// Returns whether this many rounds of `step` should run on a backend's lanes,
// and not on Backend::scalar, which is its twin without lanes.
bool UsesLanes(const AnyStep& step, size_t rounds);

// Runs `step` on `rounds`, wipes the stack, and returns a mask of the rounds
// that passed. The result is public, so the caller may branch on it.
Mask RunBatch(const AnyStep& step, const Backend& backend, Inverter& inverter,
              std::span<void* const> rounds);

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_RUN_BATCH_H_
