// Searches for a random ideal and for an equivalent one of prime norm. See
// "Quaternions and ideals" in docs/specifications/sqisign-signing.md. Timing
// reveals how many candidates the searches rejected, and by which test. A
// search returns nullopt if it exceeds one of its limits.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_IDEAL_SEARCHES_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_IDEAL_SEARCHES_H_

#include <optional>

#include "core/quaternion/ideal.h"
#include "core/schemes/sqisign/parameters.h"
#include "core/schemes/sqisign/stream.h"

namespace isosign::sqisign {

// The parameters, quaternion algebra and limits that all the integer work of
// one level shares.
struct Setting {
  Setting(const Parameters& parameters, integer::Limits limits);

  const Parameters& parameters;
  quaternion::Algebra algebra;
  integer::Limits limits;
};

// Returns the maximum number of bits in the norm of an ideal from
// FindPrimeIdeal.
int PrimeNormBits(const Setting& setting);

// Draws a uniformly random inert ideal of norm D, in its reduced basis. At
// level V, the square root modulo D draws from `fallback`, which is the stream
// "def".
std::optional<quaternion::Ideal> DrawRandomIdeal(const Setting& setting,
                                                 Stream& stream,
                                                 Stream& fallback);

// Finds an ideal of prime norm that is equivalent to `reduced`, which must be
// in its reduced basis. Its basis is the given basis times one quaternion.
std::optional<quaternion::Ideal> FindPrimeIdeal(
    const Setting& setting, const quaternion::Ideal& reduced, Stream& stream);

}  // namespace isosign::sqisign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_IDEAL_SEARCHES_H_
