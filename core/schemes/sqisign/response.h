// The integer work of answering a challenge: steps 2 to 6 of "Sign" in
// docs/specifications/sqisign-signing.md. Timing shows how many candidates its
// searches rejected, and by which test.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_

#include <optional>

#include "core/schemes/sqisign/curve_plan.h"
#include "core/schemes/sqisign/secret_key.h"
#include "core/schemes/sqisign/stream.h"

namespace isosign::sqisign {

struct ResponsePlan {
  // The plan's kernel for the curve at the end of the auxiliary isogeny.
  Matrix far_kernel;
  // Takes that plan's images of (P0, Q0) to the images of the commitment's
  // under ψ/q, for the second half of the response's kernel.
  Matrix link;
  // q/(2^e - q) modulo 2^f: the degree of the response, over that of the
  // auxiliary isogeny.
  Integer degree_ratio;
};

// `responses` is the stream "res", and `fallback` is the stream "def".
std::optional<ResponsePlan> PlanResponse(const Setting& setting,
                                         const SecretKey& key,
                                         const CurvePlan& commitment,
                                         const Integer& challenge,
                                         Stream& responses, Stream& fallback);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_RESPONSE_H_
