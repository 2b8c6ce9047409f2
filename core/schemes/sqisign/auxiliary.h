// The auxiliary isogeny, which makes the degree of a response up to a power of
// 2: step 6 of "Sign" in docs/specifications/sqisign-signing.md. Timing shows
// how many candidates its searches rejected, and by which test.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_

#include <optional>

#include "core/schemes/sqisign/ideal_searches.h"

namespace isosign::sqisign {

// The ideal of J's isogeny followed by a random one of the given odd degree, in
// its reduced basis. FindPrimeIdeal made J from `challenged`.
std::optional<quaternion::Ideal> ExtendByAuxiliary(
    const Setting& setting, const quaternion::Ideal& challenged,
    const quaternion::Ideal& j, const integer::Divisor& degree, Stream& stream);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_AUXILIARY_H_
