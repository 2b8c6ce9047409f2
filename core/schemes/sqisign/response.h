// Does the integer work of answering a challenge, which is items 2 to 6 of
// "Sign" in docs/specifications/sqisign-signing.md. Timing reveals how many
// candidates its searches rejected, and by which test.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_

#include <optional>

#include "core/schemes/sqisign/curve_plan.h"
#include "core/schemes/sqisign/secret_key.h"
#include "core/schemes/sqisign/stream.h"

namespace isosign::sqisign {

// The values that the curve steps need to compute the response. The *far* curve
// is the one at the end of the auxiliary isogeny.
struct ResponsePlan {
  // The kernel in the far curve's CurvePlan.
  Matrix far_kernel;
  // The matrix that takes that plan's images of (P0, Q0) to the images of the
  // commitment's basis under ψ/q. Those are the second components of the
  // response's kernel.
  Matrix link;
  // q/(2^e - q) modulo 2^f: the degree of the response, divided by that of the
  // auxiliary isogeny.
  Integer degree_ratio;
};

// Plans the response to `challenge`. `responses` is the stream "res", and
// `fallback` is the stream "def". Returns nullopt if a limit is exceeded.
std::optional<ResponsePlan> PlanResponse(const Setting& setting,
                                         const SecretKey& key,
                                         const CurvePlan& commitment,
                                         const Integer& challenge,
                                         Stream& responses, Stream& fallback);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_
