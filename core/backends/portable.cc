// Instantiates the arithmetic kernels of the portable backend for every prime.

#include "asm/portable.h"

#include "asm/words.h"
#include "core/backends/backends.h"
#include "core/backends/theta_table.h"
#include "core/field/modulus.h"

namespace isosign {

template <const Prime& kP>
using PortableArithmetic = WordArithmetic<PortableWords, Modulus<kP, 64>>;

const Kernels* PortableKernels(const Prime& prime) {
  return kernel::FindAnyTable<PortableArithmetic>(prime);
}

}  // namespace isosign
