// Validates an SIDH public key (Costello, Longa and Naehrig, section 9).
//
// Validation shows that the key has the right shape. It does not show that the
// points are images under an isogeny, so it does not stop the adaptive attack
// on a secret that is used twice (Galbraith, Petit, Shani and Ti, 2016).

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_VALIDATOR_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_VALIDATOR_H_

#include <string>

#include "core/batch/step.h"
#include "core/curve/basis.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// Runs the checks for one prime and side. It must outlive its tasks.
class SidhValidator {
 public:
  // Makes a validator for keys whose points have order ℓ^e, with ℓ = 2 or 3.
  SidhValidator(const Prime& prime, int ell);

  // Checks `key`. An invalid verdict's reason names the first check that
  // failed.
  Task<Verdict> Validate(StoredBasis key) const;

 private:
  struct Round {
    StoredBasis key;
    std::string fault;
  };

  void Run(const batch::Batch<Round>& batch) const;

  int ell_;
  batch::Step<Round> step_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_VALIDATOR_H_
