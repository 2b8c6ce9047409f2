// Lists the reasons why a well-formed signature can be invalid. See "Refusals"
// in docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_REFUSAL_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_REFUSAL_H_

namespace isosign::sqisign {

// The check that a signature failed. The values are in the order in which the
// verifier checks them.
enum class Refusal {
  kNone,
  kChallengeKernel,
  kChallengeModel,
  kMatrixColumn,
  kMatrixBasis,
  kMatrixResult,
  kGluingOrder,
  kGluingDependent,
  kGluingNotIsotropic,
  kGluingDegenerate,
  kStepDegenerate,
  kStepNotIsotropic,
  kSplittingNotProduct,
  kSplittingSingular,
  kHash,
};

// Returns the text for Verdict::reason. It is empty for kNone.
const char* Explain(Refusal refusal);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_REFUSAL_H_
