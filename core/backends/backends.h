// Declares the entry point of each backend.

#ifndef ISOSIGN_CORE_BACKENDS_BACKENDS_H_
#define ISOSIGN_CORE_BACKENDS_BACKENDS_H_

#include "core/field/kernels.h"
#include "core/field/prime.h"

namespace isosign {

// Each of these returns one backend's arithmetic kernels for `prime`, or null
// if the prime is not listed. Call one only on a CPU that can run its backend.
const Kernels* PortableKernels(const Prime& prime);
const Kernels* MulxKernels(const Prime& prime);
const Kernels* IfmaKernels(const Prime& prime);
const Kernels* Arm64Kernels(const Prime& prime);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BACKENDS_BACKENDS_H_
