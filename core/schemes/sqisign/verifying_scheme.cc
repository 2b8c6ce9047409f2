#include "core/schemes/sqisign/verifying_scheme.h"

#include "absl/strings/str_cat.h"
#include "core/schemes/sqisign/verifier.h"

namespace isosign::sqisign {
namespace {

AlgorithmInfo Describe(const Parameters& parameters) {
  return {
      .name = absl::StrCat("sqisign-", parameters.prime.name),
      .security = Security::kExperimental,
      .security_note =
          "no known practical attack, but it is only a candidate in NIST's "
          "third round; the time that signing takes shows how many candidates "
          "five searches rejected, which is not proved harmless",
      .max_public_key_size = kKeyHeaderSize + parameters.public_key_size(),
      .max_signature_size = parameters.signature_size(),
  };
}

absl::Status NoSigner() {
  return absl::UnimplementedError(
      "this algorithm came from VerifyingAlgorithms, which has no signer for "
      "it");
}

}  // namespace

VerifyingScheme::VerifyingScheme(const Parameters& parameters)
    : EnvelopedAlgorithm(parameters.id, Describe(parameters),
                         SignatureForm::kBare),
      parameters(parameters),
      verifying(parameters) {}

batch::Work VerifyingScheme::Cost(Operation /*operation*/) const {
  return verifying.recover_commitment.work();
}

Task<KeyPair> VerifyingScheme::Generate(Secret /*entropy*/) const {
  co_return NoSigner();
}

Task<std::shared_ptr<const Signer>> VerifyingScheme::LoadSigner(
    KeyPair /*key*/) const {
  co_return NoSigner();
}

Task<std::shared_ptr<const Verifier>> VerifyingScheme::LoadVerifier(
    Bytes public_key) const {
  const ByteView body = co_await UnwrapKey(public_key);
  co_return co_await KeyVerifier::Load(*this, ToBytes(body));
}

}  // namespace isosign::sqisign
