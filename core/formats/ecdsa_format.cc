#include "core/formats/ecdsa_format.h"

#include <openssl/bn.h>
#include <openssl/ec.h>

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "core/base/check.h"
#include "core/base/openssl.h"
#include "core/schemes/standard/error_scope.h"

namespace isosign {

using EcdsaSignature = Owned<ECDSA_SIG, ECDSA_SIG_free>;

std::optional<size_t> P1363Size(const AlgorithmInfo& algorithm) {
  absl::string_view name = algorithm.name;
  uint32_t bits = 0;
  if (!absl::ConsumePrefix(&name, "ecdsa-p") ||
      !absl::SimpleAtoi(name, &bits) || bits == 0 || bits > 521) {
    return std::nullopt;
  }
  return 2 * size_t{(bits + 7) / 8};
}

std::optional<Bytes> DerToP1363(ByteView der, size_t size) {
  const OpenSslErrorScope errors;
  const uint8_t* cursor = der.data();
  const EcdsaSignature parsed(d2i_ECDSA_SIG(nullptr, &cursor, der.size()));
  Bytes signature(size);
  const size_t half = size / 2;
  if (parsed == nullptr ||
      BN_bn2binpad(ECDSA_SIG_get0_r(parsed.get()), signature.data(), half) <
          0 ||
      BN_bn2binpad(ECDSA_SIG_get0_s(parsed.get()), &signature[half], half) <
          0 ||
      // Encode again and compare, since OpenSSL ignores trailing bytes.
      !std::ranges::equal(P1363ToDer(signature), der)) {
    return std::nullopt;
  }
  return signature;
}

Bytes P1363ToDer(ByteView signature) {
  const size_t half = signature.size() / 2;
  const EcdsaSignature pair(ECDSA_SIG_new());
  ISOSIGN_CHECK(
      pair != nullptr &&
      ECDSA_SIG_set0(pair.get(), BN_bin2bn(signature.data(), half, nullptr),
                     BN_bin2bn(signature.data() + half, half, nullptr)) == 1);
  Bytes der(i2d_ECDSA_SIG(pair.get(), nullptr));
  uint8_t* cursor = der.data();
  i2d_ECDSA_SIG(pair.get(), &cursor);
  return der;
}

}  // namespace isosign
