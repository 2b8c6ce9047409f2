// The catalog is the one place that names every algorithm, in the order in
// which they are shown. verifiers.cc and registry.cc each make their list from
// it.

#ifndef ISOSIGN_CORE_SCHEMES_CATALOG_H_
#define ISOSIGN_CORE_SCHEMES_CATALOG_H_

#include <vector>

#include "core/schemes/algorithm.h"

namespace isosign {

// The SQIsign algorithms for NIST's levels I, III and V. They are either
// complete or able only to verify.
struct SqisignLevels {
  const Algorithm& p324;
  const Algorithm& p500;
  const Algorithm& p664;
};

// Returns every algorithm, with the default first. They live as long as the
// process, so call this once for each list.
std::vector<const Algorithm*> MakeCatalog(const SqisignLevels& sqisign);

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_CATALOG_H_
