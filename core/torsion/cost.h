// Estimates of what the parts of a round cost, from their formulas.

#ifndef ISOSIGN_CORE_TORSION_COST_H_
#define ISOSIGN_CORE_TORSION_COST_H_

#include "core/batch/work.h"
#include "core/field/prime.h"

namespace isosign {

batch::Work WalkCost(const Prime& prime, int ell, int carried = 0);
batch::Work LadderCost(const Prime& prime, int ell);
// On E0, where the doublings are done in advance.
batch::Work StartLadderCost(const Prime& prime, int ell);
// Of multiplying a point by ℓ^e.
batch::Work MultiplyCost(const Prime& prime, int ell);

// On average, for a supersingular curve.
batch::Work FindBasisCost(const Prime& prime, int ell);
// Of pairing one point with `others` points.
batch::Work PairingCost(const Prime& prime, int ell, int others);
batch::Work LogarithmCost(const Prime& prime, int ell);

batch::Work DecomposeKernelCost(const Prime& prime, int ell);
batch::Work DecomposeBasisCost(const Prime& prime, int ell);
batch::Work DecomposeImageCost(const Prime& prime, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_COST_H_
