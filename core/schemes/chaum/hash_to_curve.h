// Hashes messages to points of P-256, with the suite P256_XMD:SHA-256_SSWU_RO_
// of RFC 9380. Section numbers refer to that RFC.

#ifndef ISOSIGN_CORE_SCHEMES_CHAUM_HASH_TO_CURVE_H_
#define ISOSIGN_CORE_SCHEMES_CHAUM_HASH_TO_CURVE_H_

#include <cstddef>

#include "core/base/bytes.h"
#include "core/schemes/standard/p256.h"

namespace isosign::p256 {

// Computes expand_message_xmd with SHA-256 (section 5.3.1). The domain
// separation tag has at most 255 bytes, and `size` is at most 8,160.
Bytes ExpandMessage(ByteView message, ByteView tag, size_t size);

// Computes hash_to_curve (section 3). Its time depends on the message, which
// both parties to a proof know, and on no key.
Point HashToCurveVartime(ByteView message, ByteView tag);

}  // namespace isosign::p256

#endif  // ISOSIGN_CORE_SCHEMES_CHAUM_HASH_TO_CURVE_H_
