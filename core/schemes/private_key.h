// The private key of an isogeny signature.

#ifndef ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_
#define ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_

#include "core/field/prime.h"
#include "core/schemes/envelope.h"

namespace isosign {

// The k of a signature scheme's kernel P + [k]Q: uniform below ℓ^e, and stored
// as EncodeScalar has it.
Integer SamplePrivateKey(const EnvelopedAlgorithm& algorithm,
                         const Prime& prime, int ell, const Secret& entropy);
absl::StatusOr<Integer> ReadPrivateKey(const EnvelopedAlgorithm& algorithm,
                                       const Prime& prime, int ell,
                                       const Secret& private_key);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_
