// Writes a public key as a JSON Web Key (RFC 7517).

#ifndef ISOSIGN_CORE_FORMATS_JWK_H_
#define ISOSIGN_CORE_FORMATS_JWK_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign {

// Returns the JSON text of an encoded key. Its `kid` is its RFC 7638
// thumbprint. Returns INVALID_ARGUMENT for an algorithm that JOSE has no name
// for. This machine need not be able to run the algorithm.
absl::StatusOr<std::string> FormatJwk(const AlgorithmInfo& algorithm,
                                      ByteView encoded);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_JWK_H_
