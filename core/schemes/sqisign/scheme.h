// One level of SQIsign as an algorithm: its parameters and its steps.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_SCHEME_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_SCHEME_H_

#include <memory>

#include "core/schemes/envelope.h"
#include "core/schemes/sqisign/curve_steps.h"
#include "core/schemes/sqisign/integer_steps.h"
#include "core/schemes/sqisign/parameters.h"
#include "core/schemes/sqisign/verifier_steps.h"

namespace isosign::sqisign {

class Scheme final : public EnvelopedAlgorithm {
 public:
  // `parameters` must outlive the scheme. Only tests have other limits.
  explicit Scheme(const Parameters& parameters,
                  integer::Limits limits = integer::Limits());

  batch::Work Cost(Operation operation) const override;
  batch::Work LoadCost() const override { return verifying.expand_key.work(); }
  bool LoadChecksKeyPair() const override { return false; }
  Task<KeyPair> Generate(Secret entropy) const override;
  Task<std::shared_ptr<const Signer>> LoadSigner(KeyPair key) const override;
  Task<std::shared_ptr<const Verifier>> LoadVerifier(
      Bytes public_key) const override;

  const Parameters& parameters;
  const Setting setting;
  const IntegerSteps integers;
  const CurveSteps curves;
  const VerifierSteps verifying;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SCHEME_H_
