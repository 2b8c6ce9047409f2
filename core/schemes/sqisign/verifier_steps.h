// Defines the steps that do the verifier's arithmetic. A round is one key or
// one signature, and every round runs the same instructions, whatever its
// bytes. See "Verifying" in docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_

#include "core/batch/scalar_step.h"
#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"
#include "core/schemes/sqisign/refusal.h"

namespace isosign::sqisign {

// A round of `expand_key`, which finds the hinted basis of a public key. The
// round fails if that basis is degenerate.
struct KeyRound {
  HintedCurve key;
  StoredBasis basis;
};

// A round of `recover_commitment`, which finds the curve that a signature
// commits to. The round never fails: a bad signature sets `refusal` instead.
struct VerifyRound {
  const KeyRound* key;
  Signature signature;

  Refusal refusal = Refusal::kNone;
  // The coefficient of E_com. It means nothing after a refusal.
  Element commitment;
};

// A round of `hash_long_message`, which computes the challenge from a
// commitment and a long message.
struct HashRound {
  ByteView public_key;
  Element commitment;
  ByteView message;

  Integer challenge;
};

struct VerifierSteps {
  explicit VerifierSteps(const Parameters& parameters);

  batch::Step<KeyRound> expand_key;
  batch::Step<VerifyRound> recover_commitment;
  batch::ScalarStep<HashRound> hash_long_message;
};

// The curve E_chl at the end of the challenge's isogeny.
struct ChallengeCurve {
  Fp2 a;
  // The rounds whose kernel was valid, and those whose curve has a greatest
  // model.
  Mask has_kernel;
  Mask has_model;
};

// Returns the greatest model of the quotient of the curve with coefficient `a`
// by [4]point. `point` should have order 2^(bits + 2), and `bits` must be even.
ChallengeCurve WalkChallenge(Inverter& inverter, const Fp2& a,
                             const Point& point, int bits);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_
