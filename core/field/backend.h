// Chooses the backend: the implementation of the arithmetic kernels that runs
// on this CPU. The choice is made at run time, and only here.

#ifndef ISOSIGN_CORE_FIELD_BACKEND_H_
#define ISOSIGN_CORE_FIELD_BACKEND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace isosign {

class FieldContext;
struct Kernels;
struct Prime;

// One implementation of the arithmetic, for one instruction set.
struct Backend {
  const char* name;
  // The number of rounds that one call of an arithmetic kernel works on: 1 or
  // 8.
  int lanes;
  // Returns the table of arithmetic kernels for `prime`, or null if the backend
  // was not built for that prime.
  const Kernels* (*kernels)(const Prime& prime);
  // The backend without vector lanes, which is used when there are too few
  // rounds for the lanes to pay off. It may be this backend itself.
  const Backend* scalar;
  // The context that owns this backend's precomputed tables. Null stands for
  // the default context.
  const FieldContext* context = nullptr;
};

// Returns the backend called `name`: portable, mulx, ifma, arm64, or auto for
// the fastest. If this CPU cannot run it, the error says what the CPU lacks.
absl::StatusOr<const Backend*> FindBackend(const std::string& name);

// Returns the backends that this CPU can run, slowest first.
std::vector<const Backend*> AvailableBackends();

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_BACKEND_H_
