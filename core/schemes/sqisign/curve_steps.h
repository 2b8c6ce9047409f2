// Defines the steps that do the field arithmetic of KeyGen and Sign. Rounds of
// different requests and keys share their lanes and inversions. A round fails
// only through an accident so rare that none has been observed, and its job
// then starts again. In each round, the inputs come first and the outputs last.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_STEPS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_CURVE_STEPS_H_

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"

namespace isosign::sqisign {

// A round of `find_curve`, which finds an ideal's curve from the kernel of its
// CurvePlan.
struct CurveRound {
  Matrix kernel;

  // The curve's greatest model, and the images of (P0, Q0) under the plan's
  // isogeny.
  CurveWithBasis image;
};

// A round of `make_public_key`, which makes the public key from its curve.
struct PublicKeyRound {
  CurveWithBasis image;

  Hint hint;
  // The matrix of the hinted basis in terms of the images of (P0, Q0), times
  // the logarithm of their pairing.
  Matrix scaled_basis;
};

// A round of `make_response`, which runs the response's chain. These are items
// 7 and 8 of "Sign" in docs/specifications/sqisign-signing.md.
struct ResponseRound {
  // The results of `find_curve` for E_com, and for the curve at the end of the
  // auxiliary isogeny.
  CurveWithBasis commitment;
  CurveWithBasis far;
  // These two come from the ResponsePlan.
  Matrix link;
  Integer degree_ratio;

  // The signature, complete except for its challenge.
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
