// Defines macros that end an Async coroutine on an error. Unlike co_await, they
// never suspend it, so the thread does not change.

#ifndef ISOSIGN_SERVER_ASYNC_STATUS_MACROS_H_
#define ISOSIGN_SERVER_ASYNC_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "core/base/status_macros.h"

// Evaluates an absl::Status, and ends the coroutine with it if it is an error.
#define ISOSIGN_CO_RETURN_IF_ERROR(expression)                \
  do {                                                        \
    if (absl::Status status_ = (expression); !status_.ok()) { \
      co_return status_;                                      \
    }                                                         \
  } while (false)

// Evaluates an absl::StatusOr, and either ends the coroutine with its error or
// moves its value to `target`, which may be a declaration.
#define ISOSIGN_CO_ASSIGN_OR_RETURN(target, expression) \
  ISOSIGN_CO_ASSIGN_VIA(ISOSIGN_JOIN(result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): two arguments are declarations.
#define ISOSIGN_CO_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                             \
  if (!result.ok()) co_return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // ISOSIGN_SERVER_ASYNC_STATUS_MACROS_H_
