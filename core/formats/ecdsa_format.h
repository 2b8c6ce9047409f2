// Converts between the two formats of an ECDSA signature. The server and
// OpenSSL use DER. JWS, WebCrypto and PKCS #11 use the format of IEEE P1363,
// which is r and then s, each big-endian and padded to the size of the group's
// order.

#ifndef ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_
#define ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_

#include <cstddef>
#include <optional>

#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign {

// Returns the size of the algorithm's P1363 signatures, or nullopt if it is not
// ECDSA.
std::optional<size_t> P1363Size(const AlgorithmInfo& algorithm);

// Converts a DER signature to a P1363 signature of `size` bytes. Returns
// nullopt unless `der` is exactly one DER signature, and r and s each fit in
// half of `size`.
std::optional<Bytes> DerToP1363(ByteView der, size_t size);

// Converts a P1363 signature to DER. The first half of `signature` is r, and
// the second is s.
Bytes P1363ToDer(ByteView signature);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_ECDSA_FORMAT_H_
