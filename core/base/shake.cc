#include "core/base/shake.h"

#include <openssl/evp.h>

#include "core/base/check.h"
#include "core/base/openssl.h"

namespace isosign {

void Shake256(std::initializer_list<ByteView> pieces, std::span<uint8_t> out) {
  // OpenSSL looks an algorithm up under a lock, so it is fetched once.
  static const EVP_MD* const shake = EVP_MD_fetch(nullptr, "SHAKE256", nullptr);
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  ISOSIGN_CHECK(context && EVP_DigestInit_ex(context.get(), shake, nullptr));
  for (const ByteView piece : pieces) {
    ISOSIGN_CHECK(EVP_DigestUpdate(context.get(), piece.data(), piece.size()));
  }
  ISOSIGN_CHECK(EVP_DigestFinalXOF(context.get(), out.data(), out.size()));
}

}  // namespace isosign
