// Defines the rounds and steps of SIUS. One round of a proof is the cube below.
// Each edge is the quotient by the image of one kernel: the key's K_A, the
// message's K_M, or K_C, a random kernel that blinds the other two.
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

// The values that the signer derives once from its secret k.
struct SigningKey {
  Integer secret;
  Element kernel;              // x(K_A)
  Element a;                   // The coefficient of E_A.
  StoredBasis message_basis;   // The 3^b-basis on E_A, which is secret.
  StoredBasis blinding_basis;  // The 5^c-basis on E_A: the public key.
};

// A round of `Steps::sign`.
struct SignRound {
  const SigningKey* key;
  Integer message;        // The h of K_M = P + [h]Q.
  StoredBasis signature;  // The output: the 5^c-basis on E_AM.
};

// The commitment of one round, which is the face of the cube that contains E_C,
// E_AC, E_MC and E_AMC.
struct Face {
  Element a;               // The coefficient of E_C.
  Element message_kernel;  // x(φ_C(K_M))
  Element j_ac;
  Element j_mc;
  Element j_amc;
};

// One round of a proof, for the signer or the verifier.
struct ProofRound {
  Integer blinding;                         // The c of K_C = P + [c]Q.
  const Element* message_kernel = nullptr;  // x(K_M)
  const Element* secret_kernel = nullptr;   // x(K_A)
  Face face;
  Element key_kernel;  // x(φ_C(K_A))
};

// A round of `Steps::quotient`.
struct QuotientRound {
  const CurveWithBasis* domain;
  Integer blinding;  // c.
  Element j;         // The output.
};

// A round of `Steps::same_curve`.
struct ComparisonRound {
  StoredBasis first;
  StoredBasis second;
};

// The steps of the signer and the verifier for one prime.
struct Steps {
  explicit Steps(const Prime& prime);

  // Fills in a key from its secret.
  batch::Step<SigningKey> expand_key;
  // Computes a signature.
  batch::Step<SignRound> sign;
  // Fails unless the two bases lie on curves with the same j-invariant.
  batch::Step<ComparisonRound> same_curve;
  // Computes φ_C for the signer, and sets face.a, face.message_kernel and
  // key_kernel.
  batch::Step<ProofRound> blind;
  // Computes the face's j-invariants from those three values. Fails unless both
  // kernels have their exact order.
  batch::Step<ProofRound> complete_face;
  // Computes φ_C for the verifier, which does not have K_A, and sets face.a,
  // face.message_kernel and face.j_mc.
  batch::Step<ProofRound> reblind;
  // Computes the j-invariant of the quotient of `domain` by P + [c]Q, where
  // (P, Q) is that curve's own basis of the 5^c-torsion.
  batch::Step<QuotientRound> quotient;
};

}  // namespace isosign::sius

#endif  // ISOSIGN_CORE_SCHEMES_SIUS_ROUNDS_H_
