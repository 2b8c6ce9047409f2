// The two formats of an ECDSA signature. The server and OpenSSL use DER. JWS,
// WebCrypto and PKCS #11 use that of IEEE P1363, which is r and then s, each
// big-endian and padded to the size of the group's order.

#ifndef ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_
#define ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_

#include <cstddef>
#include <optional>

#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign {

// The size of the algorithm's P1363 signatures, or nothing if it is not ECDSA.
std::optional<size_t> P1363Size(const AlgorithmInfo& algorithm);

// Gives nothing unless `der` is one DER signature, with no bytes after it,
// whose two numbers fit in `size` bytes.
std::optional<Bytes> DerToP1363(ByteView der, size_t size);

// The first half of `signature` is r, and the second is s.
Bytes P1363ToDer(ByteView signature);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_
