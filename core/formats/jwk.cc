#include "core/formats/jwk.h"

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include <map>
#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/hash.h"
#include "core/base/openssl.h"
#include "core/base/status_macros.h"
#include "core/formats/der_key.h"
#include "core/schemes/standard/error_scope.h"

namespace isosign {
namespace {

using JwkMembers = std::map<std::string, std::string>;

std::string Base64Url(ByteView bytes) {
  return absl::WebSafeBase64Escape(ToString(bytes));
}

// Returns the form that RFC 7638 hashes: the members in order, with no white
// space. Each value is a fixed name or base64url, so none needs escaping.
std::string CanonicalJson(const JwkMembers& members) {
  return absl::StrCat(
      "{\"", absl::StrJoin(members, "\",\"", absl::PairFormatter("\":\"")),
      "\"}");
}

absl::Status MalformedDerKey() {
  return absl::InvalidArgumentError("the public key is not valid DER");
}

absl::StatusOr<std::string> BareKeyMember(ByteView der) {
  const std::optional<Bytes> bare = BareKeyOfDer(der);
  if (!bare) return MalformedDerKey();
  return Base64Url(*bare);
}

// Returns one coordinate of an ECDSA key, whose point may be compressed.
absl::StatusOr<std::string> CoordinateMember(ByteView der, const char* name,
                                             size_t size) {
  const OpenSslErrorScope errors;
  const uint8_t* cursor = der.data();
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      d2i_PUBKEY(nullptr, &cursor, der.size()));
  BIGNUM* number = nullptr;
  if (key == nullptr || EVP_PKEY_get_bn_param(key.get(), name, &number) != 1) {
    return MalformedDerKey();
  }
  const Owned<BIGNUM, BN_free> owned(number);
  Bytes coordinate(size);
  if (BN_bn2binpad(number, coordinate.data(), size) < 0) {
    return MalformedDerKey();
  }
  return Base64Url(coordinate);
}

// Adds the key's thumbprint, which covers only the `required` members, and says
// what the key is for.
std::string CompleteJwk(JwkMembers required, const char* jose_algorithm) {
  required["kid"] =
      Base64Url(Digest(DigestKind::kSha256, AsBytes(CanonicalJson(required))));
  required["alg"] = jose_algorithm;
  required["use"] = "sig";
  return CanonicalJson(required);
}

}  // namespace

absl::StatusOr<std::string> FormatJwk(const AlgorithmInfo& algorithm,
                                      ByteView encoded) {
  if (algorithm.name == "ed25519") {  // RFC 8037 defines this key type.
    ISOSIGN_ASSIGN_OR_RETURN(const std::string x, BareKeyMember(encoded));
    return CompleteJwk({{"kty", "OKP"}, {"crv", "Ed25519"}, {"x", x}}, "EdDSA");
  }
  if (algorithm.name == "ecdsa-p256") {  // RFC 7518 defines this one.
    ISOSIGN_ASSIGN_OR_RETURN(
        const std::string x,
        CoordinateMember(encoded, OSSL_PKEY_PARAM_EC_PUB_X, 32));
    ISOSIGN_ASSIGN_OR_RETURN(
        const std::string y,
        CoordinateMember(encoded, OSSL_PKEY_PARAM_EC_PUB_Y, 32));
    return CompleteJwk({{"kty", "EC"}, {"crv", "P-256"}, {"x", x}, {"y", y}},
                       "ES256");
  }
  if (algorithm.name == "ml-dsa-65") {  // RFC 9964 defines this one.
    ISOSIGN_ASSIGN_OR_RETURN(const std::string pub, BareKeyMember(encoded));
    return CompleteJwk({{"kty", "AKP"}, {"alg", "ML-DSA-65"}, {"pub", pub}},
                       "ML-DSA-65");
  }
  return absl::InvalidArgumentError(
      absl::StrCat("JOSE has no name for ", algorithm.name,
                   ", so its keys have no JWK form; use PEM"));
}

}  // namespace isosign
