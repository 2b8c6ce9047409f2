// Lets a step record which of its checks on public values failed.

#ifndef ISOSIGN_CORE_SCHEMES_SIDH_FAULT_H_
#define ISOSIGN_CORE_SCHEMES_SIDH_FAULT_H_

#include <cstddef>
#include <string_view>

#include "core/batch/step.h"

namespace isosign {

// Like Batch::Require, but also sets the string member `fault` of each failing
// round, unless an earlier check has set it. `condition` must be public.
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
