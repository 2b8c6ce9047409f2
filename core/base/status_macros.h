// Defines macros that return early on an error. They are for plain functions; a
// batch::Task uses co_await instead.

#ifndef ISOSIGN_CORE_BASE_STATUS_MACROS_H_
#define ISOSIGN_CORE_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Evaluates an absl::Status, and returns it if it is an error.
#define ISOSIGN_RETURN_IF_ERROR(expression)                   \
  do {                                                        \
    if (absl::Status status_ = (expression); !status_.ok()) { \
      return status_;                                         \
    }                                                         \
  } while (false)

// Evaluates an absl::StatusOr, and either returns its error or moves its value
// to `target`, which may be a declaration.
#define ISOSIGN_ASSIGN_OR_RETURN(target, expression) \
  ISOSIGN_ASSIGN_VIA(ISOSIGN_JOIN(result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): two arguments are declarations.
#define ISOSIGN_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                          \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ISOSIGN_JOIN(a, b) ISOSIGN_JOIN_EXPANDED(a, b)
#define ISOSIGN_JOIN_EXPANDED(a, b) a##b

#endif  // ISOSIGN_CORE_BASE_STATUS_MACROS_H_
