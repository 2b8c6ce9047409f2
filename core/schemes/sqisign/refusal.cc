#include "core/schemes/sqisign/refusal.h"

namespace isosign::sqisign {

const char* Explain(Refusal refusal) {
  switch (refusal) {
    case Refusal::kNone:
      break;
    case Refusal::kChallengeKernel:
      return "the challenge gives no isogeny from this key's curve";
    case Refusal::kChallengeModel:
      return "the challenge leads to a singular curve";
    case Refusal::kMatrixColumn:
      return "the signature's matrix has a column of zeros";
    case Refusal::kMatrixBasis:
      return "the hint of the challenge's curve gives no basis";
    case Refusal::kMatrixResult:
      return "the signature's matrix gives the identity or the point (0, 0)";
    case Refusal::kGluingOrder:
      return "a point of the response's kernel has the wrong order";
    case Refusal::kGluingDependent:
      return "the points of the response's kernel are not independent";
    case Refusal::kGluingNotIsotropic:
      return "the response's kernel is not isotropic at the first step";
    case Refusal::kGluingDegenerate:
      return "the first step of the response does not glue its two curves";
    case Refusal::kStepDegenerate:
      return "the response meets a degenerate surface before its end";
    case Refusal::kStepNotIsotropic:
      return "the response's kernel is not isotropic";
    case Refusal::kSplittingNotProduct:
      return "the response does not end on a product of curves";
    case Refusal::kSplittingSingular:
      return "the response ends on a singular curve";
    case Refusal::kHash:
      return "the signature is for another message or key";
  }
  return "";
}

}  // namespace isosign::sqisign
