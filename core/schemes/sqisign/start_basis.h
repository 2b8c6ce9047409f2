// Provides SQIsign's fixed torsion basis of the start curve, on which the bytes
// of a secret key depend.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_

#include "core/curve/basis.h"

namespace isosign::sqisign {

// Returns the basis (P0, Q0) of the 2^f-torsion of the curve y² = x³ + x. The
// point Q0 lies above (0, 0).
StoredBasis PublishedBasis(const Prime& prime);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_
