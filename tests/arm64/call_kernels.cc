// Calls some kernels once on each backend, between two marks, for ./run to
// count their instructions. Prints a line for each pair of calls.

#include <cstdio>
#include <utility>

#include "core/backends/backends.h"

// These marks are weak, so that the compiler can neither drop nor merge them.
extern "C" [[gnu::weak]] void StartCounting() {}
extern "C" [[gnu::weak]] void StopCounting() {}

namespace isosign {
namespace {

// The kernels run the same instructions for any values.
Limb a[256], b[256];

constexpr std::pair<const char*, void (*)(const Kernels&)> kCalls[] = {
    {"fp_add", [](const Kernels& k) { k.fp_add(a, a, b); }},
    {"fp_subtract", [](const Kernels& k) { k.fp_subtract(a, a, b); }},
    {"fp_multiply", [](const Kernels& k) { k.fp_multiply(a, a, b); }},
    {"fp_square", [](const Kernels& k) { k.fp_square(a, a); }},
    {"fp2_multiply", [](const Kernels& k) { k.fp2_multiply(a, a, b); }},
    {"fp2_square", [](const Kernels& k) { k.fp2_square(a, a); }},
    {"ladder_step", [](const Kernels& k) { k.ladder_step(a, b, 0); }},
};

void CallKernels(const Prime& prime) {
  for (const auto& [name, call] : kCalls) {
    std::printf("%s %s\n", prime.name, name);
    for (const Kernels* kernels :
         {PortableKernels(prime), Arm64Kernels(prime)}) {
      StartCounting();
      call(*kernels);
      StopCounting();
    }
  }
}

}  // namespace
}  // namespace isosign

int main() {
  using isosign::kP1014, isosign::kP434, isosign::kP751, isosign::kP764;
  for (const auto* prime : {&kP434, &kP751, &kP764, &kP1014}) {
    isosign::CallKernels(*prime);
  }
  return 0;
}
