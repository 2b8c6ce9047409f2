// The isogenies of SIUS. A proof's round is the cube below. K_C is blinding,
// and each other edge divides by the image of K_A or of K_M.
//
//         E0 ------------ E_A
//         | `              | `            across: K_A, of order 2^a
//         |  E_C ----------|- E_AC        down:   K_M, of order 3^b
//         |   |            |   |          inward: K_C, of order 5^c
//        E_M -|---------- E_AM |
//           ` |              ` |
//           E_MC ----------- E_AMC

#ifndef ISOSIGN_CORE_SCHEMES_SIUS_ROUNDS_H_
#define ISOSIGN_CORE_SCHEMES_SIUS_ROUNDS_H_

#include "core/batch/step.h"
#include "core/schemes/sidh/keys.h"

namespace isosign::sius {

// What the signer derives once from its secret k.
struct SigningKey {
  Integer secret;
  Element kernel;              // x(K_A)
  Element a;                   // Of E_A.
  StoredBasis message_basis;   // The 3^b-basis on E_A, which is secret.
  StoredBasis blinding_basis;  // The 5^c-basis on E_A: the public key.
};

struct SignRound {
  const SigningKey* key;
  Integer message;        // The h of K_M = P + [h]Q.
  StoredBasis signature;  // Found.
};

// What a round commits to.
struct Face {
  Element a;               // Of E_C.
  Element message_kernel;  // x(φ_C(K_M))
  Element j_ac;
  Element j_mc;
  Element j_amc;
};

struct ProofRound {
  Integer blinding;                         // The c of K_C = P + [c]Q.
  const Element* message_kernel = nullptr;  // x(K_M)
  const Element* secret_kernel = nullptr;   // x(K_A)
  Face face;
  Element key_kernel;  // x(φ_C(K_A))
};

// The j of a curve's quotient by P + [c]Q in its own basis of the 5^c-torsion.
struct QuotientRound {
  const CurveWithBasis* domain;
  Integer blinding;
  Element j;  // Found.
};

// Whether two bases lie on isomorphic curves.
struct ComparisonRound {
  StoredBasis first;
  StoredBasis second;
};

struct Steps {
  explicit Steps(const Prime& prime);

  // Fills in a key from its secret.
  batch::Step<SigningKey> expand_key;
  batch::Step<SignRound> sign;
  // Fails unless the j-invariants are equal.
  batch::Step<ComparisonRound> same_curve;
  // The signer's φ_C: finds face.a, face.message_kernel and key_kernel.
  batch::Step<ProofRound> blind;
  // From those three, finds the face's j-invariants. Fails unless both kernels
  // have their exact order.
  batch::Step<ProofRound> complete_face;
  // The verifier's φ_C, without K_A: finds face.a, face.message_kernel and
  // face.j_mc.
  batch::Step<ProofRound> reblind;
  batch::Step<QuotientRound> quotient;
};

}  // namespace isosign::sius

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_ROUNDS_H_
