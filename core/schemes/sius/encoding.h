// The bytes of SIUS signatures and commitments.

#ifndef ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_
#define ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_

#include <cstddef>
#include <optional>

#include "core/schemes/sius/rounds.h"

namespace isosign::sius {

// A signature is six elements of Fp, packed to the bit.
size_t SignatureSize(const Prime& prime);
Secret PackSignature(const Prime& prime, const StoredBasis& signature);
// Nothing for a wrong length, an element that is not below p or a spare bit.
std::optional<StoredBasis> UnpackSignature(const Prime& prime, ByteView bytes);

// A face is its five elements of Fp² in turn.
Secret Encode(const Prime& prime, const Face& face);
std::optional<Face> ReadFace(const Prime& prime, ByteReader& reader);

}  // namespace isosign::sius

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_ENCODING_H_
