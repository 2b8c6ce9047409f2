// The field arithmetic of KeyGen and Sign. Rounds of different requests and
// keys share its lanes and inversions. A round fails only by an accident so
// rare that none has been seen, and its job then starts again.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_STEPS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_STEPS_H_

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"

namespace isosign::sqisign {

// Finds an ideal's curve from the kernel of its CurvePlan.
struct CurveRound {
  Matrix kernel;

  // The greatest model, and the images of (P0, Q0) under the plan's isogeny.
  CurveWithBasis image;
};

// Makes the public key from its curve.
struct PublicKeyRound {
  CurveWithBasis image;

  Hint hint;
  // The hinted basis in terms of the images, times the logarithm of their
  // pairing.
  Matrix scaled_basis;
};

// Runs the response's chain: steps 7 and 8 of "Sign" in the manual.
struct ResponseRound {
  CurveWithBasis commitment;
  CurveWithBasis far;
  // These two are a ResponsePlan's.
  Matrix link;
  Integer degree_ratio;

  // All but its challenge.
  Signature signature;
};

struct CurveSteps {
  explicit CurveSteps(const Parameters& parameters);

  batch::Step<CurveRound> find_curve;
  batch::Step<PublicKeyRound> make_public_key;
  batch::Step<ResponseRound> make_response;
};

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_STEPS_H_
