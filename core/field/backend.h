// The choice of field kernels, made at run time and only here.

#ifndef ISOSIGN_CORE_FIELD_BACKEND_H_
#define ISOSIGN_CORE_FIELD_BACKEND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace isosign {

class FieldContext;
struct Kernels;
struct Prime;

struct Backend {
  const char* name;
  // Rounds that one call of a kernel works on: 1 or 8.
  int lanes;
  // Null for a prime that the backend was not built for.
  const Kernels* (*kernels)(const Prime& prime);
  // The backend for rounds that are too few to pay for the lanes.
  const Backend* scalar;
  // The owner of the tables that work on this backend uses. Null stands for the
  // default context.
  const FieldContext* context = nullptr;
};

// `name` is auto, portable, mulx, ifma or arm64. The error names what this CPU
// lacks.
absl::StatusOr<const Backend*> FindBackend(const std::string& name);

// Those that this CPU can run, slowest first.
std::vector<const Backend*> AvailableBackends();

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_BACKEND_H_
