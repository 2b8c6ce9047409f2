// Implements chaum-p256, which is Chaum's undeniable signature on NIST P-256.
//
// The private key is a scalar x, and the public key is Y = xG. A statement
// hashes to a point M, and its signature is S = xM. Confirm is the
// Chaum-Pedersen proof that log_G Y = log_M S, and Disavow is the
// Camenisch-Shoup proof that the two differ. docs/specifications/undeniable.md
// gives every byte.

#ifndef ISOSIGN_CORE_SCHEMES_CHAUM_CHAUM_H_
#define ISOSIGN_CORE_SCHEMES_CHAUM_CHAUM_H_

#include "core/schemes/algorithm.h"
#include "core/schemes/standard/p256.h"

namespace isosign {

// Returns the algorithm. Its private key is x, in 32 big-endian bytes.
const Algorithm& ChaumP256();

// Returns the point M to which `statement` hashes under an encoded public key.
p256::Point ChaumMessagePoint(ByteView public_key, const Statement& statement);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_CHAUM_CHAUM_H_
