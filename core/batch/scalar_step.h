// A step that shares nothing between rounds, such as a search among integers.
//
// Its rounds wait in a queue like any others. So callers take turns at it,
// admission counts it, and cancelling a job drops its queued rounds. A round
// that a worker has taken runs to its end, so keep each to some milliseconds.

#ifndef ISOSIGN_CORE_BATCH_SCALAR_STEP_H_
#define ISOSIGN_CORE_BATCH_SCALAR_STEP_H_

#include <functional>
#include <span>
#include <utility>

#include "core/batch/step.h"

namespace isosign::batch {

template <class Round>
class ScalarStep final : public AnyStep {
 public:
  // `work` has the prime of the jobs that use the step. `run` returns false if
  // the round must start again from fresh randomness.
  ScalarStep(Work work, std::function<bool(Round&)> run)
      : AnyStep(work), run_(std::move(run)) {}

  // For co_await, which gives what `run` returned. The job goes on either way.
  Stages On(Round& round) const { return {{Stage{this, {&round}}}}; }
  // As On, for work that cannot fail.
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
