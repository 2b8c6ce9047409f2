// SQIsign's secret key, and its bytes.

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
  // M_sk: the key's hinted basis, in the image of (P0, Q0), modulo 2^λ.
  Matrix matrix;
};

// The reference's bytes, which start with its encoding of the public key.
Secret EncodeSecretKey(const Parameters& parameters, ByteView public_key,
                       const SecretKey& key);

// Checks the length, the public key, the ranges, the congruence and that the
// norm is a probable prime, in constant time. It does not check that the ideal
// leads to the public key's curve.
std::optional<SecretKey> DecodeSecretKey(const Setting& setting,
                                         ByteView public_key,
                                         const Secret& bytes);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SECRET_KEY_H_
