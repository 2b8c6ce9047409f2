// Defines the rounds and steps of isopok, which compute its isogenies. The
// notation is that of the diagram in isopok.h.

#ifndef ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/torsion/scalars.h"
#include "core/torsion/subgroup.h"

namespace isosign::isopok {

// The values that the signer derives once from its secret k. Everything except
// `e1` is as secret as k.
struct SigningKey {
  Integer secret;  // k.
  Element kernel;  // x(P + [k]Q), which generates ker φ.
  Element e1;      // The canonical coefficient of E1.
  Matrix phi;      // The matrix of φ, from E0's 3^b-basis to E1's.
};

// The domains of ψ and ψ', with their bases of the 3^b-torsion.
struct VerifyingKey {
  CurveWithBasis e0;
  CurveWithBasis e1;
};

// The domain and kernel of φ', as a response gives them. This form depends on
// neither the generator nor the model that the signer's walk happened to give.
struct Bottom {
  Element e2;       // The canonical coefficient of E2.
  Subgroup kernel;  // ker φ', in that curve's basis of the 2^a-torsion.
};

// A round of `Steps::square`, in which the signer computes one square.
struct SquareRound {
  const SigningKey* key;
  Subgroup psi;  // ker ψ, in E0's basis of the 3^b-torsion.
  // The outputs j(E2) and j(E3).
  Element j2;
  Element j3;
  // The coefficient of E2 in the model that the walk gave, and the x of
  // ψ(ker φ) in that model. These outputs must never be sent.
  Element e2;
  Element bottom_kernel;
};

// A round of `Steps::open_bottom`, which makes a square's bottom response.
struct OpeningRound {
  const SquareRound* square;
  Bottom bottom;  // The output.
};

// A round of `Steps::walk_vertical`, in which the verifier computes ψ or ψ'.
struct VerticalRound {
  const CurveWithBasis* domain;
  Subgroup kernel;
  Element j;  // The output: the codomain's j-invariant.
};

// A round of `Steps::walk_bottom`, in which the verifier computes φ'.
struct BottomRound {
  Bottom bottom;
  // The outputs j(E2) and j(E3).
  Element j2;
  Element j3;
};

// The steps for one prime. The first three are the signer's, and the rest are
// the verifier's.
struct Steps {
  explicit Steps(const Prime& prime);

  // Fills in a SigningKey from its `secret`.
  batch::Step<SigningKey> expand_key;
  // Computes E2 = E0/ker ψ and E3 = E2/ψ(ker φ).
  batch::Step<SquareRound> square;
  // Converts E2 and ker φ' to their canonical forms. Its time depends on E2, so
  // it is only for rounds whose response will send E2.
  batch::Step<OpeningRound> open_bottom;

  // Fills in a VerifyingKey from `e1.a`. Fails unless that curve is
  // supersingular and canonical.
  batch::Step<VerifyingKey> check_key;
  // Computes the j-invariant of the quotient of `domain` by `kernel`.
  batch::Step<VerticalRound> walk_vertical;
  // Computes j(E2) and j(E3). Fails unless E2 is canonical and has a basis of
  // the 2^a-torsion.
  batch::Step<BottomRound> walk_bottom;
};

}  // namespace isosign::isopok

#endif  // ISOSIGN_CORE_SCHEMES_ISOPOK_ROUNDS_H_
