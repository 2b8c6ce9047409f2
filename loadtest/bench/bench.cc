// Microbenchmarks of the arithmetic, on every prime and backend, and of X, the
// time of one X25519 derivation. Times are CPU time; "round" is the time for
// one round or lane.

#include <openssl/evp.h>

#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "core/base/openssl.h"
#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "loadtest/bench/instructions.h"
#include "loadtest/bench/signatures.h"
#include "loadtest/bench/sqisign.h"

namespace isosign {
namespace {

using Operation = std::function<void()>;

void X25519(benchmark::State& state) {
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519"));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new(key.get(), nullptr));
  EVP_PKEY_derive_init(context.get());
  EVP_PKEY_derive_set_peer(context.get(), key.get());
  for ([[maybe_unused]] auto iteration : state) {
    uint8_t shared[32];
    size_t size = sizeof(shared);
    EVP_PKEY_derive(context.get(), shared, &size);
  }
}

Operation Product(const Field& field) {
  return [x = Fp2::Constant(field, 3), y = Fp2::Constant(field, 5)]() mutable {
    x *= y;
  };
}

Operation Squaring(const Field& field) {
  return [x = Fp2::Constant(field, 3)]() mutable { x.SquareInPlace(); };
}

Operation Inversion(const Field& field) {
  return [x = Fp2::Constant(field, 3)]() mutable { Inverter().Invert({&x}); };
}

// Times the two halves of an SIDH exchange. The arithmetic takes the same time
// for any values, so E0's basis stands in for a peer's key.
template <int kEll>
Operation PublicKey(const Field& field) {
  return [field, secrets = std::vector<Integer>(field.size(), 5)] {
    const Isogeny phi =
        Walk(StartCurve(field), StartKernel(field, kEll, secrets), kEll,
             StartBasis(field, kEll == 2 ? 3 : 2).Points());
    Mask defined(field, true);
    for (const Fp2& x : Inverter().Divide(defined, X(phi.images[0]),
                                          X(phi.images[1]), X(phi.images[2]))) {
      benchmark::DoNotOptimize(x.Values());
    }
  };
}

template <int kEll>
Operation SharedSecret(const Field& field) {
  return [field, secrets = std::vector<Integer>(field.size(), 5)] {
    const Basis peer = StartBasis(field, kEll);
    Mask defined(field, true);
    const auto [a] = Inverter().Divide(defined, CoefficientThrough(peer));
    const Point kernel =
        Ladder(a, peer, secrets, field.prime().ScalarBits(kEll));
    const Isogeny phi = Walk(Curve::WithCoefficient(a), kernel, kEll);
    benchmark::DoNotOptimize(
        Inverter().Divide(defined, JInvariant(phi.codomain))[0].Values());
  };
}

// Times a walk of degree 2^a for a batch of state.range(0) rounds.
void WalkInForm(benchmark::State& state, const Prime& prime,
                const Backend& backend, StepForm form) {
  const Field field(prime, backend, state.range(0));
  const Point kernel = StartBasis(field, 2).p;
  Walk(StartCurve(field), kernel, 2, {}, form);  // Plans the walk.
  for ([[maybe_unused]] auto iteration : state)
    Walk(StartCurve(field), kernel, 2, {}, form);
}

void Register(const Prime& prime) {
  const std::pair<const char*, Operation (*)(const Field&)> kOperations[] = {
      {"product", Product},          {"square", Squaring},
      {"inversion", Inversion},      {"keygen_a", PublicKey<2>},
      {"keygen_b", PublicKey<3>},    {"shared_a", SharedSecret<2>},
      {"shared_b", SharedSecret<3>},
  };
  for (const Backend* backend : AvailableBackends()) {
    const std::string prefix =
        absl::StrCat(prime.name, "/", backend->name, "/");
    for (const auto& [name, make] : kOperations) {
      const auto run = [&prime, backend, make = make](benchmark::State& state) {
        const Operation operation =
            make(Field(prime, *backend, backend->lanes));
        operation();  // Builds the tables.
        for ([[maybe_unused]] auto iteration : state) operation();
        state.counters["round"] = benchmark::Counter(
            backend->lanes, benchmark::Counter::kIsIterationInvariantRate |
                                benchmark::Counter::kInvert);
      };
      benchmark::RegisterBenchmark((prefix + name).c_str(), run);
    }
    for (const auto& [name, form] :
         {std::pair("projective", StepForm::kProjective),
          std::pair("affine", StepForm::kAffine)}) {
      benchmark::RegisterBenchmark(
          (prefix + name).c_str(),
          [&prime, backend, form = form](benchmark::State& state) {
            WalkInForm(state, prime, *backend, form);
          })
          ->RangeMultiplier(2)
          ->Range(8, 64);
    }
  }
}

}  // namespace
}  // namespace isosign

int main(int argc, char** argv) {
  benchmark::RegisterBenchmark("X", isosign::X25519);
#define ISOSIGN_PRIME(bits, a, b, c) isosign::Register(isosign::kP##bits);
#include "core/field/primes.def"
#undef ISOSIGN_PRIME
  isosign::RegisterInstructions();
  isosign::RegisterSignatures();
  isosign::RegisterSqisign();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
