// A step that tests can watch and pause.

#ifndef ISOSIGN_TESTS_BATCH_PROBE_H_
#define ISOSIGN_TESTS_BATCH_PROBE_H_

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "core/batch/step.h"
#include "core/engine/engine.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"

namespace isosign::testing {

// Each round inverts its x, and carries the letter of its job.
class Probe {
 public:
  struct Round {
    char letter;
    Element x;
  };

  Probe() : step_({&kToy31, 1}, [this](const auto& batch) { Run(batch); }) {}

  const batch::Step<Round>& step() const { return step_; }

  // Inverts 1 to `count`, or 0 in round `zero`, and says whether all passed.
  Task<bool> Job(char letter, size_t count, size_t zero = SIZE_MAX) const {
    std::vector<Round> rounds;
    rounds.reserve(count);
    for (size_t i = 0; i < count; ++i) {
      rounds.push_back({letter, {i == zero ? 0 : i + 1}});
    }
    const bool passed = co_await step_.On(rounds);
    for (size_t i = 0; passed && i < count; ++i) {
      if (rounds[i].x.re.word[0] * (i + 1) % kToy31.p.word[0] != 1) {
        co_return absl::InternalError("a round has a wrong inverse");
      }
    }
    co_return passed;
  }

  // Batches that start after Hold stop until Release.
  void Hold() { SetHeld(true); }
  void Release() { SetHeld(false); }
  void AwaitBatches(size_t count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return batches_.size() >= count; });
  }

  // Returns the letters of each batch that has started.
  std::vector<std::string> batches() {
    const std::lock_guard lock(mutex_);
    return batches_;
  }

 private:
  void SetHeld(bool held) {
    const std::lock_guard lock(mutex_);
    held_ = held;
    changed_.notify_all();
  }

  void Run(const batch::Batch<Round>& batch) {
    const SecretVector<char> letters = batch.Gather(&Round::letter);
    {
      std::unique_lock lock(mutex_);
      batches_.emplace_back(letters.begin(), letters.end());
      changed_.notify_all();
      changed_.wait(lock, [&] { return !held_; });
    }
    const auto [inverse] = batch.Divide(
        Fraction{Fp2::Constant(batch.field(), 1), batch.Load(&Round::x)});
    batch.Store(&Round::x, inverse);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool held_ = false;
  std::vector<std::string> batches_;
  batch::Step<Round> step_;
};

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_BATCH_PROBE_H_
