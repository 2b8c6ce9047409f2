// The one source of randomness. Schemes never call it: they are handed
// entropy, so a test can fix every byte that they produce. ECDSA and ML-DSA
// are the exceptions: OpenSSL draws their nonces.

#ifndef ISOSIGN_CORE_BASE_RANDOM_H_
#define ISOSIGN_CORE_BASE_RANDOM_H_

#include <cstddef>

#include "core/base/secret.h"

namespace isosign {

inline constexpr size_t kEntropySize = 64;

// Bytes from OpenSSL's generator for private values, mixed with as many from
// the kernel. They are unpredictable if either is.
Secret FreshEntropy(size_t size = kEntropySize);

}  // namespace isosign

#endif  // ISOSIGN_CORE_BASE_RANDOM_H_
