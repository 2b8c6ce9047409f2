// Runs the verifier's step on batches of rounds whose refusals are known.

#ifndef ISOSIGN_TESTS_SQISIGN_REFUSAL_CASES_H_
#define ISOSIGN_TESTS_SQISIGN_REFUSAL_CASES_H_

#include <cstddef>
#include <vector>

#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {

// With lanes, these sizes of a batch reach the kernels for one or two rounds,
// the spread layout, the wide one, and both layouts in one batch.
inline constexpr size_t kBatchSizes[] = {1, 2, 5, 8, 13};

// A round of the verifier, and the refusal that it must end with.
struct Case {
  sqisign::VerifyRound round;
  sqisign::Refusal expected;
};

// Runs `size` of the cases as one batch, from number `first` on and around the
// end. Checks each one's refusal, and returns the rounds.
inline std::vector<sqisign::VerifyRound> ExpectRefusals(
    const sqisign::VerifierSteps& steps, const Backend& backend,
    const std::vector<Case>& cases, size_t first, size_t size) {
  std::vector<sqisign::VerifyRound> rounds;
  rounds.reserve(size);
  for (size_t i = 0; i < size; ++i) {
    rounds.push_back(cases[(first + i) % cases.size()].round);
  }
  RunStep(steps.recover_commitment, backend, rounds);
  for (size_t i = 0; i < size; ++i) {
    const size_t index = (first + i) % cases.size();
    EXPECT_STREQ(Explain(rounds[i].refusal), Explain(cases[index].expected))
        << "case " << index << ", as round " << i << " of " << size << " on "
        << backend.name;
  }
  return rounds;
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SQISIGN_REFUSAL_CASES_H_
