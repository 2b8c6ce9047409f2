// Estimates of what SQIsign's steps cost, for admission and for sizing batches.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_COST_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_COST_H_

#include <cstddef>

#include "core/batch/work.h"
#include "core/schemes/sqisign/parameters.h"

namespace isosign::sqisign {

// On these primes a group of lanes takes less time than two rounds without
// them, so only a single round goes to the scalar kernels.
inline constexpr size_t kLoneRounds = 1;

batch::Work ExpandKeyCost(const Parameters& parameters);
batch::Work VerifyCost(const Parameters& parameters);

// The signer's field arithmetic.
batch::Work FindCurveCost(const Parameters& parameters);
batch::Work MakePublicKeyCost(const Parameters& parameters);
batch::Work MakeResponseCost(const Parameters& parameters);

// The signer's integer work, on average.
batch::Work ChooseKeyCost(const Parameters& parameters);
batch::Work CommitCost(const Parameters& parameters);
batch::Work RespondCost(const Parameters& parameters);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_COST_H_
