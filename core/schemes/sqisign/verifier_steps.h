// The verifier's arithmetic. A round is one key or one signature, and every
// round runs the same instructions, whatever its bytes. See "Verifying" in
// docs/specifications/sqisign.md.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_

#include "core/batch/scalar_step.h"
#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/sqisign/encoding.h"
#include "core/schemes/sqisign/refusal.h"

namespace isosign::sqisign {

// Finds the hinted basis of a public key. The round fails if that is
// degenerate.
struct KeyRound {
  HintedCurve key;
  StoredBasis basis;
};

// Finds the curve that a signature commits to.
struct VerifyRound {
  const KeyRound* key;
  Signature signature;

  Refusal refusal = Refusal::kNone;
  // The coefficient of E_com. It means nothing after a refusal.
  Element commitment;
};

// Hashes a commitment with a long message.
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

// The curve at the end of the challenge's isogeny.
struct ChallengeCurve {
  Fp2 a;
  // The rounds whose kernel was sound, and those that have a model.
  Mask has_kernel;
  Mask has_model;
};

// Divides the curve with coefficient `a` by [4]point. `point` should have the
// order 2^(bits + 2), and `bits` is even.
ChallengeCurve WalkChallenge(Inverter& inverter, const Fp2& a,
                             const Point& point, int bits);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_VERIFIER_STEPS_H_
