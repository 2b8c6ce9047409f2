// The linker sends the library's calls of words::ShiftLeft through this file.

#include "tests/constant_time/planted_integer.h"

#include <cstdint>

namespace isosign::testing {

void RealShiftLeft(uint64_t* a, int n, uint64_t amount, int most) __asm__(
    "__real__ZN7isosign7integer5words9ShiftLeftEPmimi");
void WrappedShiftLeft(uint64_t* a, int n, uint64_t amount, int most) __asm__(
    "__wrap__ZN7isosign7integer5words9ShiftLeftEPmimi");

namespace {

bool planted = false;

[[gnu::noinline]] void PlantedIntegerBranch(uint64_t* a, int n, uint64_t amount,
                                            int most) {
  if (amount != 0) RealShiftLeft(a, n, amount, most);
}

}  // namespace

void WrappedShiftLeft(uint64_t* a, int n, uint64_t amount, int most) {
  (planted ? PlantedIntegerBranch : RealShiftLeft)(a, n, amount, most);
}

void PlantBranchInDivision() { planted = true; }

}  // namespace isosign::testing
