// What the tests of SQIsign share.

#ifndef ISOSIGN_TESTS_SQISIGN_SQISIGN_TESTING_H_
#define ISOSIGN_TESTS_SQISIGN_SQISIGN_TESTING_H_

#include <ostream>
#include <string>
#include <vector>

#include "core/batch/step.h"
#include "core/schemes/sqisign/scheme.h"
#include "core/schemes/sqisign/signer.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::sqisign {

// For the names of parameterized tests.
inline void PrintTo(const Parameters* parameters, std::ostream* out) {
  *out << parameters->prime.name;
}

}  // namespace isosign::sqisign

namespace isosign::testing {

inline auto AllLevels() {
  return ::testing::Values(&sqisign::kLevel1, &sqisign::kLevel3,
                           &sqisign::kLevel5);
}

// One level's scheme, with an engine on the fastest backend.
class LevelTest : public ::testing::TestWithParam<const sqisign::Parameters*> {
 protected:
  Statement About(ByteView message) const {
    return Must(Statement::FromMessage(scheme_.info(), message, {}));
  }

  const sqisign::Parameters& parameters_ = *GetParam();
  const Prime& prime_ = parameters_.prime;
  const sqisign::Scheme scheme_{parameters_};
  batch::Engine engine_;
};

// Runs a step on the rounds as one batch, in their order, without an engine.
template <class Round>
Mask RunStep(const batch::AnyStep& step, const Backend& backend,
             std::vector<Round>& rounds) {
  std::vector<void*> pointers;
  pointers.reserve(rounds.size());
  for (Round& round : rounds) pointers.push_back(&round);
  Inverter inverter;
  return step.Run(Field(*step.work().prime, backend, rounds.size()), inverter,
                  pointers);
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SQISIGN_SQISIGN_TESTING_H_
