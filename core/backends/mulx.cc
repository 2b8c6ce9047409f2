// Instantiates the arithmetic kernels of the mulx backend for every prime.

#include "asm/mulx.h"

#include "asm/words.h"
#include "core/backends/backends.h"
#include "core/backends/theta_table.h"
#include "core/field/modulus.h"

namespace isosign {

#define ISOSIGN_PRIME(bits, a, b, c) ISOSIGN_MULX_ROUTINES(bits)
#include "core/field/primes.def"
#undef ISOSIGN_PRIME
#define ISOSIGN_THETA_PRIME(bits, cofactor, f) ISOSIGN_MULX_ROUTINES(bits)
#include "core/field/theta_primes.def"
#undef ISOSIGN_THETA_PRIME

template <const Prime& kP>
using MulxArithmetic = WordArithmetic<MulxWords, Modulus<kP, 64>>;

const Kernels* MulxKernels(const Prime& prime) {
  return kernel::FindAnyTable<MulxArithmetic>(prime);
}

}  // namespace isosign
