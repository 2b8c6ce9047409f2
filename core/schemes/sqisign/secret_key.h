// Defines SQIsign's secret key and its encoding.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_SECRET_KEY_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_SECRET_KEY_H_

#include <optional>

#include "core/base/secret.h"
#include "core/quaternion/ideal.h"
#include "core/schemes/sqisign/ideal_searches.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

struct SecretKey {
  // The ideal that leads to the public key's curve. Its norm is a prime.
  quaternion::InertIdeal ideal;
  // M_sk: the matrix of the public key's hinted basis in terms of the image of
  // (P0, Q0), modulo 2^λ.
  Matrix matrix;
};

// Encodes the key as the reference does. The bytes start with the reference's
// encoding of the public key.
Secret EncodeSecretKey(const Parameters& parameters, ByteView public_key,
                       const SecretKey& key);

// Decodes a secret key in constant time, or returns nullopt if it is malformed.
// It checks the length, the public key, the ranges, that 4N divides |ρ|² + p,
// that the norm N is a probable prime, and that the matrix is normal and
// invertible. It does not check that the ideal leads to the public key's curve.
std::optional<SecretKey> DecodeSecretKey(const Setting& setting,
                                         ByteView public_key,
                                         const Secret& bytes);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SECRET_KEY_H_
