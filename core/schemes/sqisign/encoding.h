// Encodes and decodes SQIsign's public keys and signatures, and computes its
// challenge hash. See "Encodings" in docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/field/element.h"
#include "core/schemes/sqisign/parameters.h"
#include "core/torsion/scalars.h"

namespace isosign::sqisign {

// A hint: one byte that lets a verifier find a curve's torsion basis without a
// search. See hinted_basis.h.
struct Hint {
  static Hint FromByte(uint8_t byte) { return {byte >> 1, (byte & 1) != 0}; }
  uint8_t ToByte() const { return 2 * h + (a_is_square ? 1 : 0); }

  int h = 0;
  bool a_is_square = false;
};

// A curve's Montgomery coefficient, with its hint. A public key has this form.
struct HintedCurve {
  Element a;
  Hint hint;
};

struct Signature {
  // The auxiliary curve E_aux.
  HintedCurve auxiliary;
  // The matrix M, which takes the hinted basis of the challenge's curve E_chl
  // to the points that give the response's kernel.
  Matrix matrix;
  Integer challenge;
  // The hint of E_chl.
  Hint challenge_hint;
};

// These decode the reference's encodings. Malformed bytes are INVALID_ARGUMENT,
// whose message is a clause such as "its curve is singular".
absl::StatusOr<HintedCurve> DecodePublicKey(const Parameters& parameters,
                                            ByteView bytes);
absl::StatusOr<Signature> DecodeSignature(const Parameters& parameters,
                                          ByteView bytes);

Bytes EncodePublicKey(const Parameters& parameters, const HintedCurve& key);
// Encodes a signature. The result is a Secret because a signature must not be
// released until it has been verified.
Secret EncodeSignature(const Parameters& parameters,
                       const Signature& signature);

// These encode and decode a matrix. It is stored by rows, with `entry_size`
// bytes for each entry.
Secret EncodeMatrix(const Matrix& matrix, size_t entry_size);
Matrix DecodeMatrix(ByteView bytes);

// Returns 1 if the matrix is normal modulo 2^bits, and 0 if not. It is *normal*
// if its first entry other than 0 and 2^(bits-1), by rows, is below 2^(bits-1),
// or if it has no such entry. So of a matrix and its negative, at least one is
// normal. This and Normalize take constant time.
uint64_t IsNormal(const Matrix& matrix, int bits);
// Returns the matrix if it is normal, and otherwise its negative, reduced
// modulo 2^bits.
Matrix Normalize(const Matrix& matrix, int bits);

// Returns the challenge for a commitment to the curve with coefficient
// `commitment`. `public_key` is in the reference's encoding.
Integer HashToChallenge(const Parameters& parameters, ByteView public_key,
                        const Element& commitment, ByteView message);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_ENCODING_H_
