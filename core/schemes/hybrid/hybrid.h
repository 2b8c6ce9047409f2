// A signature algorithm together with Ed25519, so that a forger must break
// both.
//
// Keys and signatures are the Ed25519 half and then the other half, each as its
// own algorithm encodes it. Both halves sign one string, which is no caller's
// message and names both keys, so a half is worth nothing apart from the other.
// docs/specifications/formats.md gives the bytes.

#ifndef ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_
#define ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_

#include <cstdint>
#include <memory>

#include "core/schemes/algorithm.h"

namespace isosign {

// Its name is that of `other`, and then "-ed25519". It signs SHA-512 digests
// and binds a context, whether or not `other` does. `other` must outlive it.
std::unique_ptr<Algorithm> MakeEd25519Hybrid(uint8_t id,
                                             const Algorithm& other);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_HYBRID_HYBRID_H_
