// Invariants that hold in every build.

#ifndef ISOSIGN_CORE_BASE_CHECK_H_
#define ISOSIGN_CORE_BASE_CHECK_H_

#include <cstdio>
#include <cstdlib>

// Stops the process unless `condition` holds. It is for a programming error or
// an allocation that failed inside a library, never for a caller's input.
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
