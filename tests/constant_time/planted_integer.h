// Plants a leak in the integer code, which the checkers must catch.

#ifndef ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_INTEGER_H_
#define ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_INTEGER_H_

namespace isosign::testing {

// From now on, a division skips the shift of its operands when it can. That is
// a branch on the length of a secret divisor.
void PlantBranchInDivision();

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_CONSTANT_TIME_PLANTED_INTEGER_H_
