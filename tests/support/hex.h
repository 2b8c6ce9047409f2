// Decodes bytes from hexadecimal. Abseil has no function for it that Debian 12
// has and Debian 13 does not deprecate.

#ifndef ISOSIGN_TESTS_SUPPORT_HEX_H_
#define ISOSIGN_TESTS_SUPPORT_HEX_H_

#include <openssl/crypto.h>

#include <string>

#include "core/base/bytes.h"
#include "core/base/check.h"

namespace isosign {

inline Bytes FromHex(const std::string& hex) {
  Bytes bytes(hex.size() / 2);
  ISOSIGN_CHECK(OPENSSL_hexstr2buf_ex(bytes.data(), bytes.size(), nullptr,
                                      hex.c_str(), '\0'));
  return bytes;
}

}  // namespace isosign

#endif  // ISOSIGN_TESTS_SUPPORT_HEX_H_
