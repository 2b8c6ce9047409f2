#include "loadtest/bench/instructions.h"

#include "benchmark/benchmark.h"
#include "core/field/backend.h"

namespace isosign {

#if defined(__x86_64__)
namespace {

void Mulx(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    __asm__ volatile(".rept 1000\nmulx %%rcx, %%r8, %%r9\n.endr" ::
                         : "r8", "r9");
  }
}

// Ten sums hide the latency. Code built for plain x86-64 cannot be using these
// registers.
void Ifma(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    __asm__ volatile(
        ".rept 100\n.irp sum, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29\n"
        "vpmadd52luq %%zmm30, %%zmm31, %%zmm\\sum\n.endr\n.endr" ::);
  }
}

}  // namespace

void RegisterInstructions() {
  if (FindBackend("mulx").ok())
    benchmark::RegisterBenchmark("instructions/mulx", Mulx);
  if (FindBackend("ifma").ok())
    benchmark::RegisterBenchmark("instructions/ifma", Ifma);
}
#else
void RegisterInstructions() {}
#endif

}  // namespace isosign
