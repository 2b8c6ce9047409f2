// Estimates of what the torsion tools cost for one round.

#ifndef ISOSIGN_CORE_TORSION_COST_H_
#define ISOSIGN_CORE_TORSION_COST_H_

#include "core/batch/work.h"
#include "core/field/prime.h"

namespace isosign {

// On average, for a supersingular curve.
batch::Work FindBasisCost(const Prime& prime, int ell);
// Of pairing one point with `others` points.
batch::Work PairingCost(const Prime& prime, int ell, int others);
batch::Work LogarithmCost(const Prime& prime, int ell);

batch::Work DecomposeKernelCost(const Prime& prime, int ell);
batch::Work DecomposePointCost(const Prime& prime, int ell);
batch::Work DecomposeBasisCost(const Prime& prime, int ell);
batch::Work DecomposeImageCost(const Prime& prime, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_COST_H_
