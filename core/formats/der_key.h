// Extracts public keys from X.509 structures. This works even if OpenSSL does
// not support the key's algorithm.

#ifndef ISOSIGN_CORE_FORMATS_DER_KEY_H_
#define ISOSIGN_CORE_FORMATS_DER_KEY_H_

#include <optional>

#include "core/base/bytes.h"

namespace isosign {

// Returns the SubjectPublicKeyInfo of a DER certificate, or nullopt if `der` is
// not exactly one certificate. The certificate's issuer, lifetime and uses are
// not checked.
std::optional<Bytes> KeyOfCertificate(ByteView der);

// Returns the bare key inside a DER SubjectPublicKeyInfo, or nullopt if `der`
// is not one.
std::optional<Bytes> BareKeyOfDer(ByteView der);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_DER_KEY_H_
