// Chooses the auxiliary isogeny, whose degree and the response's add up to a
// power of 2. This is item 6 of "Sign" in
// docs/specifications/sqisign-signing.md. Timing reveals how many candidates
// its searches rejected, and by which test.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_

#include <optional>

#include "core/schemes/sqisign/ideal_searches.h"

namespace isosign::sqisign {

// Returns the ideal, in its reduced basis, of J's isogeny followed by a random
// isogeny of the odd degree `degree`. `j` must be the ideal J that
// FindPrimeIdeal made from `challenged`. Returns nullopt if a limit is
// exceeded.
std::optional<quaternion::Ideal> ExtendByAuxiliary(
    const Setting& setting, const quaternion::Ideal& challenged,
    const quaternion::Ideal& j, const integer::Divisor& degree, Stream& stream);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_
