#include "asm/portable.h"

#include "asm/words.h"
#include "core/backends/backends.h"
#include "core/backends/table.h"
#include "core/field/modulus.h"

namespace isosign {

template <const Prime& kP>
using PortableArithmetic = WordArithmetic<PortableWords, Modulus<kP, 64>>;

const Kernels* PortableKernels(const Prime& prime) {
  return kernel::FindTable<PortableArithmetic>(prime);
}

}  // namespace isosign
