// Defines an assertion that is checked in every build, including release
// builds.

#ifndef ISOSIGN_CORE_BASE_CHECK_H_
#define ISOSIGN_CORE_BASE_CHECK_H_

#include <cstdio>
#include <cstdlib>

// Aborts the process unless `condition` holds. Use it for a programming error
// or for an allocation that failed inside a library, and never to validate a
// caller's input.
#define ISOSIGN_CHECK(condition) \
  ((condition) ? void()          \
               : ::isosign::CheckFailed(#condition, __FILE__, __LINE__))

namespace isosign {

[[noreturn]] inline void CheckFailed(const char* condition, const char* file,
                                     int line) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_CHECK_H_
