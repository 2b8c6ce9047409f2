#include "core/formats/der_key.h"

#include <openssl/x509.h>

#include "core/base/openssl.h"
#include "core/schemes/standard/error_scope.h"

namespace isosign {

std::optional<Bytes> KeyOfCertificate(ByteView der) {
  const OpenSslErrorScope errors;
  const uint8_t* end = der.data();
  const Owned<X509, X509_free> certificate(d2i_X509(nullptr, &end, der.size()));
  if (certificate == nullptr || end != der.data() + der.size()) {
    return std::nullopt;
  }
  uint8_t* data = nullptr;
  const int size =
      i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate.get()), &data);
  if (size <= 0) return std::nullopt;
  Bytes key(data, data + size);
  OPENSSL_free(data);
  return key;
}

std::optional<Bytes> BareKeyOfDer(ByteView der) {
  const OpenSslErrorScope errors;
  const uint8_t* end = der.data();
  const Owned<X509_PUBKEY, X509_PUBKEY_free> key(
      d2i_X509_PUBKEY(nullptr, &end, der.size()));
  const uint8_t* data = nullptr;
  int size = 0;
  if (key == nullptr || end != der.data() + der.size() ||
      X509_PUBKEY_get0_param(nullptr, &data, &size, nullptr, key.get()) != 1) {
    return std::nullopt;
  }
  return Bytes(data, data + size);
}

}  // namespace isosign
