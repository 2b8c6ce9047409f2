// Implements ecdsa-p256 with OpenSSL. standard.h declares it.

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/schemes/standard/evp_algorithm.h"
#include "core/schemes/standard/p256.h"
#include "core/schemes/standard/standard.h"

namespace isosign {
namespace {

class EcdsaAlgorithm final : public EvpAlgorithm {
 public:
  EcdsaAlgorithm()
      : EvpAlgorithm(
            {.name = "ecdsa-p256",
             .security = Security::kStandard,
             .security_note = "FIPS 186-5; not post-quantum",
             .digest = DigestKind::kSha256,
             .max_public_key_size = 91,
             .max_signature_size = 72},
            // id-ecPublicKey with the named curve secp256r1 (RFC 5480).
            {0x30, 0x13, 0x06, 0x07, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01,
             0x06, 0x08, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01, 0x07},
            // A SEC 1 point, uncompressed or compressed.
            /*bare_sizes=*/{65, 33}) {}

 private:
  double Microseconds(Operation operation) const override {
    return operation == Operation::kVerify ? 53 : 23;
  }

  Secret DerivePrivateKey(Xof& source) const override {
    return p256::Scalar::Derive(source).Encode();
  }

  EvpKey Expand(const Secret& private_key) const override {
    const std::optional<p256::Scalar> scalar =
        p256::Scalar::Decode(private_key.Expose());
    if (!scalar || scalar->IsZero()) return nullptr;
    // OpenSSL does not derive the point when it imports a scalar.
    Bytes point = (*scalar * p256::Point::Generator()).EncodeUncompressed();
    // An OSSL_PARAM holds an integer in the machine's byte order.
    Secret native = private_key;
    if (std::endian::native == std::endian::little) {
      std::ranges::reverse(native.ExposeMutable());
    }
    std::array parameters = {
        OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME,
                                         const_cast<char*>("P-256"), 0),
        OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY,
                                native.ExposeMutable().data(), native.size()),
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                          point.size()),
        OSSL_PARAM_construct_end()};
    const EvpKeyContext context(
        EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr));
    EVP_PKEY* key = nullptr;
    if (EVP_PKEY_fromdata_init(context.get()) != 1 ||
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR,
                          parameters.data()) != 1) {
      return nullptr;
    }
    return EvpKey(key);
  }
};

}  // namespace

const Algorithm& EcdsaP256() {
  static const auto* const kAlgorithm = new EcdsaAlgorithm;
  return *kAlgorithm;
}

}  // namespace isosign
