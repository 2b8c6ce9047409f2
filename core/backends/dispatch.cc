// Implements core/field/backend.h: finds the backends that this CPU can run.

#include "absl/strings/str_cat.h"
#include "core/backends/backends.h"
#include "core/field/backend.h"

namespace isosign {
namespace {

constexpr Backend kPortable = {"portable", 1, PortableKernels, &kPortable};

#if defined(__x86_64__)
constexpr Backend kMulx = {"mulx", 1, MulxKernels, &kMulx};
constexpr Backend kIfma = {"ifma", 8, IfmaKernels, &kMulx};
#elif defined(__aarch64__)
constexpr Backend kArm64 = {"arm64", 1, Arm64Kernels, &kArm64};
#endif

struct Requirement {
  const char* backend;
  const char* needs;
};

constexpr Requirement kRequirements[] = {
    {"mulx", "an x86-64 CPU with BMI2 and ADX"},
    {"ifma", "an x86-64 CPU with AVX-512 IFMA"},
    {"arm64", "an AArch64 CPU"},
};

}  // namespace

std::vector<const Backend*> AvailableBackends() {
  std::vector<const Backend*> backends = {&kPortable};
#if defined(__x86_64__)
  // __builtin_cpu_supports also checks that the operating system saves the
  // AVX-512 registers.
  if (__builtin_cpu_supports("bmi2") && __builtin_cpu_supports("adx")) {
    backends.push_back(&kMulx);
    if (__builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512ifma")) {
      backends.push_back(&kIfma);
    }
  }
#elif defined(__aarch64__)
  backends.push_back(&kArm64);
#endif
  return backends;
}

absl::StatusOr<const Backend*> FindBackend(const std::string& name) {
  const std::vector<const Backend*> available = AvailableBackends();
  if (name == "auto") return available.back();
  for (const Backend* backend : available) {
    if (name == backend->name) return backend;
  }
  for (const Requirement& requirement : kRequirements) {
    if (name == requirement.backend) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the ", name, " backend needs ", requirement.needs,
          "; the fastest on this CPU is ", available.back()->name));
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("unknown backend \"", name,
                   "\"; choose auto, portable, mulx, ifma or arm64"));
}

}  // namespace isosign
