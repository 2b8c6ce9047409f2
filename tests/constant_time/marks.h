// Marks secrets as undefined memory. Each checker's file also defines
// Declassify.

#ifndef ISOSIGN_TESTS_CONSTANT_TIME_MARKS_H_
#define ISOSIGN_TESTS_CONSTANT_TIME_MARKS_H_

#include "core/base/bytes.h"

namespace isosign::testing {

void MarkSecret(ByteView bytes);
// Returns whether any bit is marked, which is false if no checker is running.
bool IsSecret(ByteView bytes);

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_CONSTANT_TIME_MARKS_H_
