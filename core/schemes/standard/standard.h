// Declares the standard algorithms, all of which OpenSSL implements.
//
// Signatures are bare, and public keys are DER SubjectPublicKeyInfo, so the
// `openssl` command reads both. A private key has 32 bytes. OpenSSL draws the
// nonces of ECDSA and ML-DSA itself, so Sign ignores its entropy.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_

#include "absl/status/status.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// Returns Ed25519, in the pure variant of RFC 8032. The private key is the
// RFC's seed.
const Algorithm& Ed25519();

// Returns ECDSA on P-256 (FIPS 186-5), with SHA-256 and DER signatures. The
// private key is the scalar, big-endian.
const Algorithm& EcdsaP256();

// Returns ML-DSA-65, in the pure variant of FIPS 204. The caller's context
// string is the one that the standard defines. The private key is the seed ξ.
// Where CheckMlDsaAvailable() fails, use only info() and Recognizes().
const Algorithm& MlDsa65();

// Returns INVALID_ARGUMENT, which names the version needed, unless the OpenSSL
// that this process runs with has ML-DSA.
absl::Status CheckMlDsaAvailable();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_
