// Declares the project's one source of randomness. Schemes never call it: they
// take their entropy as an argument, so that a test can fix every byte that
// they produce. ECDSA and ML-DSA are the exceptions, because OpenSSL draws
// their nonces.

#ifndef ISOSIGN_CORE_BASE_RANDOM_H_
#define ISOSIGN_CORE_BASE_RANDOM_H_

#include <cstddef>

#include "core/base/secret.h"

namespace isosign {

// The number of random bytes that a scheme's operation is given.
inline constexpr size_t kEntropySize = 64;

// Returns `size` random bytes: the XOR of bytes from OpenSSL's generator for
// private values and bytes from the kernel. They are unpredictable if either
// source is.
Secret FreshEntropy(size_t size = kEntropySize);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_RANDOM_H_
