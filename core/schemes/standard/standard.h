// The standard algorithms, all of them OpenSSL's.
//
// Signatures are bare, and public keys are DER SubjectPublicKeyInfo, so the
// `openssl` command reads both. A private key has 32 bytes. OpenSSL draws the
// nonces of ECDSA and ML-DSA itself, so Sign ignores its entropy.

#ifndef ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_
#define ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_

#include "absl/status/status.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// RFC 8032, the pure variant. The private key is the RFC's seed.
const Algorithm& Ed25519();

// FIPS 186-5 with SHA-256 and DER signatures. The private key is the scalar,
// big-endian.
const Algorithm& EcdsaP256();

// FIPS 204, the pure variant, with the caller's context as its context string.
// The private key is the seed ξ. Where CheckMlDsaAvailable() fails, use only
// info() and Recognizes().
const Algorithm& MlDsa65();

// INVALID_ARGUMENT, naming the version needed, unless the OpenSSL that this
// process runs with has ML-DSA.
absl::Status CheckMlDsaAvailable();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_STANDARD_STANDARD_H_
