// Checks on public values that say which of them failed.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_FAULT_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_FAULT_H_

#include <cstddef>
#include <string_view>

#include "core/batch/step.h"

namespace isosign {

// As Batch::Require. A round's string `fault` keeps the first that it meets.
template <class Round>
void RequireVartime(const batch::Batch<Round>& batch, const Mask& condition,
                    std::string_view fault) {
  batch.Require(condition);
  for (size_t i = 0; i < batch.size(); ++i) {
    if (!condition[i] && batch[i].fault.empty()) batch[i].fault = fault;
  }
}

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SIDH_FAULT_H_
