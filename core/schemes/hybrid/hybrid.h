// Combines a signature algorithm with Ed25519, so that a forger must break
// both.
//
// A key or signature holds the Ed25519 half followed by the other half, each as
// its own algorithm encodes it. Both halves sign the same string. That string
// is not the caller's message, and it covers both public keys, so neither half
// is of any use without the other. docs/specifications/formats.md gives the
// bytes.

#ifndef ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_
#define ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_

#include <cstdint>
#include <memory>

#include "core/schemes/algorithm.h"

namespace isosign {

// Returns the hybrid of Ed25519 and `other`. Its name is that of `other`
// followed by "-ed25519". It signs SHA-512 digests and binds a context string,
// whether or not `other` does. `other` must outlive it.
std::unique_ptr<Algorithm> MakeEd25519Hybrid(uint8_t id,
                                             const Algorithm& other);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_
