// A step: what a scheme does to one round, run on many rounds at once.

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

// The rounds that a worker took. They may come from different requests, under
// different keys, so whatever differs between requests lives in the round.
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

  // In these three, `part` is a pointer to a member of Round, or a function of
  // a round.
  template <class Part>
  auto Gather(Part part) const {
    SecretVector<std::remove_cvref_t<std::invoke_result_t<Part, Round&>>> out;
    out.reserve(size());
    for (size_t i = 0; i < size(); ++i) {
      out.push_back(std::invoke(part, (*this)[i]));
    }
    return out;
  }
  template <class Part>
  Fp2 Load(Part part) const {
    return Fp2(field_, Gather(part));
  }
  template <class Part, class Columns>
  void Store(Part part, const Columns& columns) const {
    const auto values = columns.Values();
    for (size_t i = 0; i < size(); ++i)
      std::invoke(part, (*this)[i]) = values[i];
  }

  // Fails the rounds in which `condition` is clear, and no others. The step
  // goes on, so that its timing does not tell; whether a round failed becomes
  // public when the batch ends.
  void Require(const Mask& condition) const { passed_ &= condition; }

  // The quotients, with one inversion for the whole batch. A zero denominator
  // fails its own round.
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

// Rounds share a batch when they wait for the same step object. It must outlive
// the jobs that use it.
class AnyStep {
 public:
  static constexpr size_t kUsualLoneRounds = 2;

  // Up to `lone_rounds` rounds run faster one by one than in mostly idle lanes.
  explicit AnyStep(Work work, size_t lone_rounds = kUsualLoneRounds)
      : work_(work), lone_rounds_(lone_rounds) {}
  AnyStep(const AnyStep&) = delete;
  virtual ~AnyStep() = default;

  // For one round.
  Work work() const { return work_; }
  size_t lone_rounds() const { return lone_rounds_; }

  // Whether it works on one round at a time, and so gains nothing from lanes.
  virtual bool is_scalar() const { return false; }

  // Returns the rounds that passed.
  virtual Mask Run(const Field& field, Inverter& inverter,
                   std::span<void* const> rounds) const = 0;

 private:
  Work work_;
  size_t lone_rounds_;
};

template <class Round>
class Step final : public AnyStep {
 public:
  Step(Work work, std::function<void(const Batch<Round>&)> run,
       size_t lone_rounds = kUsualLoneRounds)
      : AnyStep(work, lone_rounds), run_(std::move(run)) {}

  // For co_await. The rounds must stay where they are until it returns.
  Stages On(std::span<Round> rounds) const {
    Stage stage{this, {}};
    for (Round& round : rounds) stage.rounds.push_back(&round);
    return {{std::move(stage)}};
  }
  Stages On(Round& round) const { return On(std::span(&round, 1)); }

  // As On, for rounds on our own values, which only a fault can fail. That ends
  // the job with INTERNAL, before a wrong result can leak a key.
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
