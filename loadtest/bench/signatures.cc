#include "loadtest/bench/signatures.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "core/base/random.h"
#include "core/engine/engine.h"
#include "core/field/backend.h"
#include "core/schemes/registry.h"

namespace isosign {
namespace {

// Each iteration makes a fresh signature, since the work of verifying depends
// on the challenge.
void Time(benchmark::State& state, const Algorithm& algorithm,
          const Backend& backend, bool verify) {
  batch::Engine engine({.backend = &backend, .workers = 1});
  const KeyPair key = engine.Run(algorithm.Generate(FreshEntropy())).value();
  const auto signer = engine.Run(algorithm.LoadSigner(key)).value();
  const auto verifier =
      engine.Run(algorithm.LoadVerifier(key.public_key)).value();
  const Statement statement =
      Statement::FromMessage(algorithm.info(), {}, {}).value();
  const auto sign = [&] {
    return engine.Run(signer->Sign(statement, FreshEntropy())).value();
  };
  sign();  // Builds the tables.
  for ([[maybe_unused]] auto iteration : state) {
    if (verify) state.PauseTiming();
    const Bytes signature = sign();
    if (!verify) continue;
    state.ResumeTiming();
    if (!engine.Run(verifier->Verify(statement, signature)).value().valid()) {
      state.SkipWithError("the signature is invalid");
      break;
    }
  }
}

}  // namespace

void RegisterSignatures() {
  for (const Algorithm* algorithm : Algorithms()) {
    if (algorithm->info().kind != Kind::kSignature ||
        algorithm->Cost(Operation::kSign).prime == nullptr) {
      continue;
    }
    for (const Backend* backend : AvailableBackends()) {
      for (const bool verify : {false, true}) {
        const std::string name =
            absl::StrCat(algorithm->info().name, "/", backend->name,
                         verify ? "/verify" : "/sign");
        benchmark::RegisterBenchmark(name.c_str(),
                                     [=](benchmark::State& state) {
                                       Time(state, *algorithm, *backend,
                                            verify);
                                     })
            ->MeasureProcessCPUTime()
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
}

}  // namespace isosign
