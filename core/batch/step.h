// Defines steps. A *round* is one unit of work, and a *step* is a function that
// the engine runs on a batch of rounds. The rounds of a Step all have the same
// control flow, so a scheme writes it as if for one round, with columns (see
// core/field/field.h) in place of field elements. scalar_step.h has the other
// kind of step, whose rounds run one by one.

#ifndef ISOSIGN_CORE_BATCH_STEP_H_
#define ISOSIGN_CORE_BATCH_STEP_H_

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "core/base/secret.h"
#include "core/batch/task.h"
#include "core/batch/work.h"
#include "core/field/field.h"
#include "core/field/inverter.h"

namespace isosign::batch {

// The argument of a step's function: the rounds that a worker has taken. They
// may come from different requests, under different keys, so anything that
// differs between requests must be stored in the round.
template <class Round>
class Batch {
 public:
  Batch(const Field& field, Inverter& inverter, std::span<void* const> rounds,
        Mask& passed)
      : field_(field), inverter_(inverter), rounds_(rounds), passed_(passed) {}

  const Field& field() const { return field_; }
  const Prime& prime() const { return field_.prime(); }
  Inverter& inverter() const { return inverter_; }
  size_t size() const { return rounds_.size(); }
  Round& operator[](size_t index) const {
    return *static_cast<Round*>(rounds_[index]);
  }

  // Returns a vector with one value from each round. Here and in Load and
  // Store, `part` selects the value. It is a pointer to a member of Round, or a
  // function of a round.
  template <class Part>
  auto Gather(Part part) const {
    SecretVector<std::remove_cvref_t<std::invoke_result_t<Part, Round&>>> out;
    out.reserve(size());
    for (size_t i = 0; i < size(); ++i) {
      out.push_back(std::invoke(part, (*this)[i]));
    }
    return out;
  }
  // Returns a column with one field element from each round.
  template <class Part>
  Fp2 Load(Part part) const {
    return Fp2(field_, Gather(part));
  }
  // Writes each round's value in `columns` back to that round.
  template <class Part, class Columns>
  void Store(Part part, const Columns& columns) const {
    const auto values = columns.Values();
    for (size_t i = 0; i < size(); ++i)
      std::invoke(part, (*this)[i]) = values[i];
  }

  // Fails the rounds in which `condition` is clear, and no others. The step
  // continues, so that its timing does not reveal a failure. Whether a round
  // failed becomes public when the batch ends.
  void Require(const Mask& condition) const { passed_ &= condition; }

  // Returns the quotients of `fractions`, with one inversion for the whole
  // batch. A zero denominator fails only its own round.
  template <class... Fractions>
  auto Divide(Fractions... fractions) const {
    return inverter_.Divide(passed_, std::move(fractions)...);
  }

 private:
  const Field& field_;
  Inverter& inverter_;
  std::span<void* const> rounds_;
  Mask& passed_;
};

// The base class of steps, which hides the type of their rounds from the
// engine. Rounds share a batch when they wait for the same step object. A step
// must outlive the jobs that use it.
class AnyStep {
 public:
  static constexpr size_t kUsualLoneRounds = 2;

  // `work` is the cost of one round. A batch of at most `lone_rounds` rounds
  // runs without lanes, since that is faster than leaving most lanes idle.
  explicit AnyStep(Work work, size_t lone_rounds = kUsualLoneRounds)
      : work_(work), lone_rounds_(lone_rounds) {}
  AnyStep(const AnyStep&) = delete;
  virtual ~AnyStep() = default;

  // Returns the estimated cost of one round.
  Work work() const { return work_; }
  size_t lone_rounds() const { return lone_rounds_; }

  // Returns whether the step works on one round at a time, and so gains nothing
  // from lanes.
  virtual bool is_scalar() const { return false; }

  // Runs the step on `rounds`, and returns a mask of those that passed.
  virtual Mask Run(const Field& field, Inverter& inverter,
                   std::span<void* const> rounds) const = 0;

 private:
  Work work_;
  size_t lone_rounds_;
};

// A step that calls one function on a whole batch, so that the rounds share
// lanes and inversions.
template <class Round>
class Step final : public AnyStep {
 public:
  Step(Work work, std::function<void(const Batch<Round>&)> run,
       size_t lone_rounds = kUsualLoneRounds)
      : AnyStep(work, lone_rounds), run_(std::move(run)) {}

  // Returns an awaitable that runs the step on `rounds`. The rounds must not
  // move until the co_await returns.
  Stages On(std::span<Round> rounds) const {
    Stage stage{this, {}};
    for (Round& round : rounds) stage.rounds.push_back(&round);
    return {{std::move(stage)}};
  }
  Stages On(Round& round) const { return On(std::span(&round, 1)); }

  // Like On, but for rounds on values that we made, which only a fault can
  // cause to fail. A failure ends the job with INTERNAL, before a wrong result
  // can leak a key.
  template <class Rounds>
  SureStages Surely(Rounds& rounds) const {
    return {On(rounds)};
  }

  Mask Run(const Field& field, Inverter& inverter,
           std::span<void* const> rounds) const override {
    Mask passed(field, true);
    run_(Batch<Round>(field, inverter, rounds, passed));
    return passed;
  }

 private:
  std::function<void(const Batch<Round>&)> run_;
};

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_STEP_H_
