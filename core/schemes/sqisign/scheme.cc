#include "core/schemes/sqisign/scheme.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/schemes/sqisign/signer.h"
#include "core/schemes/sqisign/sqisign.h"
#include "core/schemes/sqisign/verifier.h"

namespace isosign {
namespace sqisign {
namespace {

AlgorithmInfo Describe(const Parameters& parameters) {
  return {
      .name = absl::StrCat("sqisign-", parameters.prime.name),
      .security = Security::kExperimental,
      .security_note =
          "no known practical attack, but it is only a candidate in NIST's "
          "third "
          "round; the time that signing takes shows how many candidates five "
          "searches rejected, which is not proved harmless",
      .max_public_key_size = kKeyHeaderSize + parameters.public_key_size(),
      .max_signature_size = parameters.signature_size(),
  };
}

}  // namespace

Scheme::Scheme(const Parameters& parameters, integer::Limits limits)
    : EnvelopedAlgorithm(parameters.id, Describe(parameters),
                         SignatureForm::kBare),
      parameters(parameters),
      setting(parameters, std::move(limits)),
      integers(setting),
      curves(parameters),
      verifying(parameters) {}

batch::Work Scheme::Cost(Operation operation) const {
  const batch::Work verify = verifying.recover_commitment.work();
  if (operation == Operation::kGenerate) {
    return integers.choose_key.work() + curves.find_curve.work() +
           curves.make_public_key.work();
  }
  if (operation == Operation::kSign) {
    return integers.commit.work() + integers.respond.work() +
           2 * curves.find_curve.work() + curves.make_response.work() + verify;
  }
  return verify;
}

Task<KeyPair> Scheme::Generate(Secret entropy) const {
  return GenerateKey(*this, std::move(entropy));
}

Task<std::shared_ptr<const Signer>> Scheme::LoadSigner(KeyPair key) const {
  co_return co_await KeySigner::Load(*this, std::move(key));
}

Task<std::shared_ptr<const Verifier>> Scheme::LoadVerifier(
    Bytes public_key) const {
  const ByteView body = co_await UnwrapKey(public_key);
  co_return co_await KeyVerifier::Load(*this, ToBytes(body));
}

}  // namespace sqisign

const Algorithm& SqisignP324() {
  static const auto& scheme = *new sqisign::Scheme(sqisign::kLevel1);
  return scheme;
}

const Algorithm& SqisignP500() {
  static const auto& scheme = *new sqisign::Scheme(sqisign::kLevel3);
  return scheme;
}

const Algorithm& SqisignP664() {
  static const auto& scheme = *new sqisign::Scheme(sqisign::kLevel5);
  return scheme;
}

}  // namespace isosign
