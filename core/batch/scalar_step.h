// Defines ScalarStep, a step for work that shares nothing between rounds, such
// as a search among integers.
//
// Its rounds wait in a queue like any others. So callers take turns, admission
// counts the work, and cancelling a job drops its queued rounds. A round that a
// worker has taken runs to completion, so keep each round to a few
// milliseconds.

#ifndef ISOSIGN_CORE_BATCH_SCALAR_STEP_H_
#define ISOSIGN_CORE_BATCH_SCALAR_STEP_H_

#include <functional>
#include <span>
#include <utility>

#include "core/batch/step.h"

namespace isosign::batch {

// A step that calls a function on each round of a batch in turn.
template <class Round>
class ScalarStep final : public AnyStep {
 public:
  // `work` is the cost of one round, and must name the prime of the jobs that
  // use the step. `run` returns false if the round must start again with fresh
  // randomness.
  ScalarStep(Work work, std::function<bool(Round&)> run)
      : AnyStep(work), run_(std::move(run)) {}

  // Returns an awaitable that runs the step on `round`. Awaiting it gives what
  // `run` returned, and the task continues in either case.
  Stages On(Round& round) const { return {{Stage{this, {&round}}}}; }
  // Like On, but for work that cannot fail. If it does, the job ends with
  // INTERNAL.
  SureStages Surely(Round& round) const { return {On(round)}; }

  bool is_scalar() const override { return true; }

  Mask Run(const Field& field, Inverter& /*inverter*/,
           std::span<void* const> rounds) const override {
    Mask passed(field, true);
    for (size_t i = 0; i < rounds.size(); ++i) {
      passed.Set(i, run_(*static_cast<Round*>(rounds[i])) ? 1 : 0);
    }
    return passed;
  }

 private:
  std::function<bool(Round&)> run_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_SCALAR_STEP_H_
