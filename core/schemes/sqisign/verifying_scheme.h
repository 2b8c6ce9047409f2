// Declares one level of SQIsign as an algorithm that only verifies.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFYING_SCHEME_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFYING_SCHEME_H_

#include <memory>

#include "core/schemes/envelope.h"
#include "core/schemes/sqisign/parameters.h"
#include "core/schemes/sqisign/verifier_steps.h"

namespace isosign::sqisign {

// SQIsign without its signer: Generate and LoadSigner return UNIMPLEMENTED.
// Scheme, in scheme.h, derives from this class and adds the signer.
class VerifyingScheme : public EnvelopedAlgorithm {
 public:
  // `parameters` must outlive the scheme.
  explicit VerifyingScheme(const Parameters& parameters);

  batch::Work Cost(Operation operation) const override;
  batch::Work LoadCost() const final { return verifying.expand_key.work(); }
  bool LoadChecksKeyPair() const final { return false; }
  Task<KeyPair> Generate(Secret entropy) const override;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const final;

  const Parameters& parameters;
  const VerifierSteps verifying;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFYING_SCHEME_H_
