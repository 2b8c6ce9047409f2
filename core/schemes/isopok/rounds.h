// The isogenies of isopok, in the letters of isopok.h.

#ifndef ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/torsion/scalars.h"
#include "core/torsion/subgroup.h"

namespace isosign::isopok {

// What the signer derives once from its secret k. All but `e1` is as secret as
// k.
struct SigningKey {
  Integer secret;
  Element kernel;  // x(P + [k]Q), which generates ker φ.
  Element e1;      // The canonical coefficient.
  Matrix phi;      // From E0's basis of the 3^b-torsion to E1's.
};

// The two curves that a vertical side starts from, with their 3^b-bases.
struct VerifyingKey {
  CurveWithBasis e0;
  CurveWithBasis e1;
};

// ker φ', as a response names it: it depends on neither the generator nor the
// model that the signer's walk happened to give.
struct Bottom {
  Element e2;       // The canonical coefficient.
  Subgroup kernel;  // In that curve's basis of the 2^a-torsion.
};

struct SquareRound {
  const SigningKey* key;
  Subgroup psi;
  // Found.
  Element j2;
  Element j3;
  Element e2;             // As the walk gave it,
  Element bottom_kernel;  // and x(ψ(ker φ)) there. Neither may be sent.
};

struct OpeningRound {
  const SquareRound* square;
  Bottom bottom;  // Found.
};

struct VerticalRound {
  const CurveWithBasis* domain;
  Subgroup kernel;
  Element j;  // Found.
};

struct BottomRound {
  Bottom bottom;
  // Found.
  Element j2;
  Element j3;
};

struct Steps {
  explicit Steps(const Prime& prime);

  // The signer's.
  batch::Step<SigningKey> expand_key;
  batch::Step<SquareRound> square;
  // Takes time that depends on E2, so it is only for rounds that will send E2.
  batch::Step<OpeningRound> open_bottom;

  // The verifier's. Given e1.a, this fills in the rest, and fails unless the
  // curve is supersingular and canonical.
  batch::Step<VerifyingKey> check_key;
  batch::Step<VerticalRound> walk_vertical;
  // Fails unless E2 is canonical and has a basis.
  batch::Step<BottomRound> walk_bottom;
};

}  // namespace isosign::isopok

#endif  // ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_
