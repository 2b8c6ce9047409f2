// SQIsign's basis of the start curve, on which a secret key's bytes depend.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_

#include "core/curve/basis.h"

namespace isosign::sqisign {

// (P0, Q0), which generate the 2^f-torsion of y² = x³ + x. Q0 lies above (0,
// 0).
StoredBasis PublishedBasis(const Prime& prime);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_START_BASIS_H_
