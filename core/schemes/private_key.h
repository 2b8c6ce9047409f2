// Samples and parses private keys that are one scalar k, which stands for the
// isogeny with kernel P + [k]Q, where (P, Q) is a basis of the ℓ^e-torsion.

#ifndef ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_
#define ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_

#include "core/field/prime.h"
#include "core/schemes/envelope.h"

namespace isosign {

// Derives a k that is uniform below ℓ^e from `entropy`.
Integer SamplePrivateKey(const EnvelopedAlgorithm& algorithm,
                         const Prime& prime, int ell, const Secret& entropy);
// Parses a k that EncodeScalar wrote. Anything else is INVALID_ARGUMENT.
absl::StatusOr<Integer> ReadPrivateKey(const EnvelopedAlgorithm& algorithm,
                                       const Prime& prime, int ell,
                                       const Secret& private_key);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_PRIVATE_KEY_H_
