#include "asm/arm64.h"

#include "asm/words.h"
#include "core/backends/backends.h"
#include "core/backends/table.h"
#include "core/field/modulus.h"

namespace isosign {

#define ISOSIGN_PRIME(bits, a, b, c) ISOSIGN_ARM64_ROUTINES(bits)
#include "core/field/primes.def"
#undef ISOSIGN_PRIME

template <const Prime& kP>
using Arm64Arithmetic = WordArithmetic<Arm64Words, Modulus<kP, 64>>;

const Kernels* Arm64Kernels(const Prime& prime) {
  return kernel::FindTable<Arm64Arithmetic>(prime);
}

}  // namespace isosign
