// Takes public keys out of X.509 structures. OpenSSL need not have the key's
// algorithm for this.

#ifndef ISOSIGN_CORE_FORMATS_DER_KEY_H_
#define ISOSIGN_CORE_FORMATS_DER_KEY_H_

#include <optional>

#include "core/base/bytes.h"

namespace isosign {

// The SubjectPublicKeyInfo of a DER certificate, or nothing if `der` is not one
// certificate. Its issuer, lifetime and uses are not checked.
std::optional<Bytes> KeyOfCertificate(ByteView der);

// The bare key inside a DER SubjectPublicKeyInfo, or nothing if `der` is not
// one.
std::optional<Bytes> BareKeyOfDer(ByteView der);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_DER_KEY_H_
