// Encodes and parses SIUS signatures and commitments.

#ifndef ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_
#define ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_

#include <cstddef>
#include <optional>

#include "core/schemes/sius/rounds.h"

namespace isosign::sius {

// Returns the size of a signature in bytes. A signature is six elements of Fp,
// packed with no padding bits between them.
size_t SignatureSize(const Prime& prime);
Secret PackSignature(const Prime& prime, const StoredBasis& signature);
// Parses a signature. Returns nullopt if its length is wrong, an element is not
// below p, or an unused bit is set.
std::optional<StoredBasis> UnpackSignature(const Prime& prime, ByteView bytes);

// These encode and parse a face, as its five elements of Fp² in order.
Secret Encode(const Prime& prime, const Face& face);
std::optional<Face> ReadFace(const Prime& prime, ByteReader& reader);

}  // namespace isosign::sius

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_
