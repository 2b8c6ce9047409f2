// Estimates what the parts of a round cost, from the operation counts of their
// formulas. Each estimate is for one round, and for the full power ℓ^e in
// p + 1.

#ifndef ISOSIGN_CORE_TORSION_COST_H_
#define ISOSIGN_CORE_TORSION_COST_H_

#include "core/batch/work.h"
#include "core/field/prime.h"

namespace isosign {

// Returns the cost of a walk that carries `carried` points.
batch::Work WalkCost(const Prime& prime, int ell, int carried = 0);
// Returns the cost of a three-point ladder.
batch::Work LadderCost(const Prime& prime, int ell);
// Returns the cost of a three-point ladder on E0, where the doublings are
// precomputed.
batch::Work StartLadderCost(const Prime& prime, int ell);
// Returns the cost of multiplying a point by ℓ^e.
batch::Work MultiplyCost(const Prime& prime, int ell);

// Returns the average cost of FindBasisVartime on a supersingular curve.
batch::Work FindBasisCost(const Prime& prime, int ell);
// Returns the cost of pairing one point with `others` points.
batch::Work PairingCost(const Prime& prime, int ell, int others);
batch::Work LogarithmCost(const Prime& prime, int ell);

// These return the costs of the functions in decompose.h.
batch::Work DecomposeKernelCost(const Prime& prime, int ell);
batch::Work DecomposeBasisCost(const Prime& prime, int ell);
batch::Work DecomposeImageCost(const Prime& prime, int ell);

}  // namespace isosign

#endif  // ISOSIGN_CORE_TORSION_COST_H_
