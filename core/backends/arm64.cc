// Instantiates the arithmetic kernels of the arm64 backend for every prime.

#include "asm/arm64.h"

#include "asm/words.h"
#include "core/backends/backends.h"
#include "core/backends/theta_table.h"
#include "core/field/modulus.h"

namespace isosign {

#define ISOSIGN_PRIME(bits, a, b, c) ISOSIGN_ARM64_ROUTINES(bits)
#include "core/field/primes.def"
#undef ISOSIGN_PRIME
#define ISOSIGN_THETA_PRIME(bits, cofactor, f) ISOSIGN_ARM64_ROUTINES(bits)
#include "core/field/theta_primes.def"
#undef ISOSIGN_THETA_PRIME

template <const Prime& kP>
using Arm64Arithmetic = WordArithmetic<Arm64Words, Modulus<kP, 64>>;

const Kernels* Arm64Kernels(const Prime& prime) {
  return kernel::FindAnyTable<Arm64Arithmetic>(prime);
}

}  // namespace isosign
