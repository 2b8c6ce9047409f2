// Implements ml-dsa-65 with OpenSSL. standard.h declares it. The algorithm and
// its parameters are looked up by name at run time, so the same binary gains
// ML-DSA when the system's OpenSSL is upgraded.

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "core/schemes/standard/error_scope.h"
#include "core/schemes/standard/evp_algorithm.h"
#include "core/schemes/standard/standard.h"

namespace isosign {
namespace {

EvpKeyContext NewContext() {
  const OpenSslErrorScope errors;
  return EvpKeyContext(
      EVP_PKEY_CTX_new_from_name(nullptr, "ML-DSA-65", nullptr));
}

class MlDsaAlgorithm final : public EvpAlgorithm {
 public:
  MlDsaAlgorithm()
      : EvpAlgorithm({.name = "ml-dsa-65",
                      .security = Security::kStandard,
                      .security_note = "FIPS 204; post-quantum",
                      .binds_context = true,
                      .max_public_key_size = 1974,
                      .max_signature_size = 3309},
                     // id-ml-dsa-65, 2.16.840.1.101.3.4.3.18.
                     {0x30, 0x0b, 0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65,
                      0x03, 0x04, 0x03, 0x12},
                     /*bare_sizes=*/{1952}) {}

 private:
  double Microseconds(Operation operation) const override {
    return operation == Operation::kSign ? 950 : 190;
  }

  EvpKey Expand(const Secret& seed) const override {
    const std::array parameters = {
        OSSL_PARAM_construct_octet_string(
            "seed", const_cast<uint8_t*>(seed.Expose().data()), seed.size()),
        OSSL_PARAM_construct_end()};
    const EvpKeyContext context = NewContext();
    EVP_PKEY* key = nullptr;
    if (EVP_PKEY_keygen_init(context.get()) != 1 ||
        EVP_PKEY_CTX_set_params(context.get(), parameters.data()) != 1 ||
        EVP_PKEY_generate(context.get(), &key) != 1) {
      return nullptr;
    }
    return EvpKey(key);
  }
};

}  // namespace

const Algorithm& MlDsa65() {
  static const auto* const kAlgorithm = new MlDsaAlgorithm;
  return *kAlgorithm;
}

absl::Status CheckMlDsaAvailable() {
  static const bool kAvailable = NewContext() != nullptr;
  if (kAvailable) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("ml-dsa-65 needs OpenSSL 3.5 or later; this is OpenSSL ",
                   OpenSSL_version(OPENSSL_VERSION_STRING)));
}

}  // namespace isosign
