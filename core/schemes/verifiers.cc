#include "core/schemes/verifiers.h"

#include "core/schemes/catalog.h"
#include "core/schemes/sqisign/verifying_scheme.h"

namespace isosign {

const AlgorithmList& VerifyingAlgorithms() {
  static const auto& list = *new AlgorithmList(MakeCatalog({
      *new sqisign::VerifyingScheme(sqisign::kLevel1),
      *new sqisign::VerifyingScheme(sqisign::kLevel3),
      *new sqisign::VerifyingScheme(sqisign::kLevel5),
  }));
  return list;
}

}  // namespace isosign
