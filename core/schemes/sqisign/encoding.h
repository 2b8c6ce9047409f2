// SQIsign's public keys and signatures as bytes, and the hash of its challenge.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/field/element.h"
#include "core/schemes/sqisign/parameters.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

// What makes a curve's torsion basis quick to find. See hinted_basis.h.
struct Hint {
  static Hint FromByte(uint8_t byte) { return {byte >> 1, (byte & 1) != 0}; }
  uint8_t ToByte() const { return 2 * h + (a_is_square ? 1 : 0); }

  int h = 0;
  bool a_is_square = false;
};

// A curve by its Montgomery coefficient, with its hint. A public key is one.
struct HintedCurve {
  Element a;
  Hint hint;
};

struct Signature {
  HintedCurve auxiliary;
  // Takes the hinted basis of the challenge's curve to the kernel's points.
  Matrix matrix;
  Integer challenge;
  // The hint of the challenge's curve.
  Hint challenge_hint;
};

// These two give INVALID_ARGUMENT, whose message is a clause such as "its hint
// is zero".
absl::StatusOr<HintedCurve> DecodePublicKey(const Parameters& parameters,
                                            ByteView bytes);
absl::StatusOr<Signature> DecodeSignature(const Parameters& parameters,
                                          ByteView bytes);

Bytes EncodePublicKey(const Parameters& parameters, const HintedCurve& key);
// A signature is secret until it has been verified.
Secret EncodeSignature(const Parameters& parameters,
                       const Signature& signature);

// A matrix is stored by rows, with `entry_size` bytes for each entry.
Secret EncodeMatrix(const Matrix& matrix, size_t entry_size);
Matrix DecodeMatrix(ByteView bytes);

// 1 if the matrix is normal modulo 2^bits, and 0 if not. Of a matrix and its
// negative, at least one is. These two take constant time.
uint64_t IsNormal(const Matrix& matrix, int bits);
// The matrix or its negative, reduced modulo 2^bits and normal.
Matrix Normalize(const Matrix& matrix, int bits);

// The challenge for a commitment to the curve with coefficient `commitment`.
// `public_key` is in the reference's encoding.
Integer HashToChallenge(const Parameters& parameters, ByteView public_key,
                        const Element& commitment, ByteView message);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_
