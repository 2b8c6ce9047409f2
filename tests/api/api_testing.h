// Helpers for the tests of the public library.

#ifndef ISOSIGN_TESTS_API_API_TESTING_H_
#define ISOSIGN_TESTS_API_API_TESTING_H_

#include <gmock/gmock.h>

#include <string>

#include "absl/status/statusor.h"
#include "isosign/context.h"

namespace isosign::api {

// Matches a StatusOr with this code, whose message contains `cause`.
MATCHER_P2(FailsWith, code, cause, "") {
  *result_listener << "whose status is " << arg.status();
  return arg.status().code() == code &&
         std::string(arg.status().message()).find(cause) != std::string::npos;
}

// A context that works on the calling thread. The tests share its tables.
inline const Context& SharedContext() {
  static const Context context = Context::Create().value();
  return context;
}

}  // namespace isosign::api

#endif  // ISOSIGN_TESTS_API_API_TESTING_H_
