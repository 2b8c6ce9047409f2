// A statistical test of timing, after dudect (Reparaz, Balasch and Verbauwhede,
// 2017), on this CPU's fastest backend. Each sample draws a class, a fixed
// secret or random ones, and times a request through the engine. Welch's t
// then compares the classes: on all samples, and without the slowest.
//
//   compare_timings [SAMPLES]

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "core/base/check.h"
#include "core/base/random.h"
#include "core/engine/engine.h"
#include "core/schemes/isopok/isopok.h"
#include "core/schemes/registry.h"
#include "core/schemes/sidh/sidh.h"
#include "tests/constant_time/planted.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// Chance alone exceeds this about once in 100,000.
constexpr double kThreshold = 4.5;
constexpr size_t kBatch = 8;

// Makes one request of a class.
using Request = std::function<Task<Bytes>(bool fixed)>;

struct Sample {
  bool fixed;
  double seconds;
};

struct Welch {
  double t;
  double error;  // The standard error of the difference, in seconds.
};

Welch Compare(std::span<const Sample> samples) {
  double count[2] = {}, mean[2] = {}, squares[2] = {};
  for (const auto& [fixed, seconds] : samples) {
    const double step = seconds - mean[fixed];
    mean[fixed] += step / ++count[fixed];
    squares[fixed] += step * (seconds - mean[fixed]);
  }
  const auto variance_of_mean = [&](int i) {
    return squares[i] / (count[i] - 1) / count[i];
  };
  const double error = std::sqrt(variance_of_mean(0) + variance_of_mean(1));
  return {std::abs(mean[0] - mean[1]) / error, error};
}

// The latency of the first task.
double Time(batch::Engine& engine, std::vector<Task<Bytes>> tasks) {
  std::vector<std::future<batch::Clock::time_point>> ends;
  const auto start = batch::Clock::now();
  for (Task<Bytes>& task : tasks) {
    std::promise<batch::Clock::time_point> end;
    ends.push_back(end.get_future());
    engine.Submit(
        std::move(task), {},
        [end = std::move(end)](const absl::StatusOr<Bytes>& result) mutable {
          ISOSIGN_CHECK(result.ok());
          end.set_value(batch::Clock::now());
        });
  }
  for (const auto& end : ends) end.wait();
  return batch::Seconds(ends.front().get() - start).count();
}

enum class Setting {
  kAlone,       // One request of the class.
  kTogether,    // A batch of them.
  kNeighbours,  // The one that is timed is always fixed; the rest vary.
};

// Returns whether the classes can be told apart.
bool Differ(const char* name, const Backend& backend, Setting setting,
            const Request& request, size_t count) {
  const bool alone = setting == Setting::kAlone;
  batch::Engine engine({.backend = &backend,
                        .workers = 1,
                        .batch_size = alone ? 0 : kBatch,
                        .batch_wait = batch::Seconds(alone ? 0 : 10)});
  Random coin;
  std::vector<Sample> samples(count);
  for (auto& [fixed, seconds] : samples) {
    fixed = coin() % 2 == 0;
    std::vector<Task<Bytes>> tasks;
    tasks.push_back(request(fixed || setting == Setting::kNeighbours));
    while (!alone && tasks.size() < kBatch) tasks.push_back(request(fixed));
    seconds = Time(engine, std::move(tasks));
  }

  std::ranges::sort(samples, {}, &Sample::seconds);
  const auto fastest = [&](double share) {
    return Compare(
        std::span(samples).first(static_cast<size_t>(share * count)));
  };
  const double t = std::max({fastest(1).t, fastest(0.9).t, fastest(0.7).t});
  std::printf("%-46s |t| %5.1f; would see %5.1f us of %5.0f\n", name, t,
              1e6 * kThreshold * fastest(0.9).error,
              1e6 * samples[count / 2].seconds);
  return !(t < kThreshold);
}

// Signs fresh messages. Both classes have as many keys in memory, so neither is
// warmer in the cache.
Request Signing(const Algorithm& algorithm) {
  constexpr size_t kKeys = 128;
  batch::Engine engine;
  const Secret same = FreshEntropy();
  std::vector<std::shared_ptr<const Signer>> signers;
  for (size_t i = 0; i < 2 * kKeys; ++i) {
    const KeyPair key =
        engine.Run(algorithm.Generate(i % 2 == 1 ? same : FreshEntropy()))
            .value();
    signers.push_back(engine.Run(algorithm.LoadSigner(key)).value());
  }
  return [&algorithm, signers, next = size_t{0}](bool fixed) mutable {
    return signers[2 * (next++ % kKeys) + fixed]->Sign(
        Statement::FromMessage(algorithm.info(), FreshEntropy().Expose(), {})
            .value(),
        FreshEntropy());
  };
}

// The fixed secret is zero, as far from a random one as can be.
Task<Bytes> MakingAKey(bool fixed) {
  const Sidh& sidh = *Sidh::Find("p434", Side::kAlice).value();
  Secret secret = sidh.MakeSecret(FreshEntropy());
  for (uint8_t& byte : secret.ExposeMutable()) byte *= !fixed;
  return sidh.PublicKey(std::move(secret));
}

bool Run(size_t count) {
  const Backend& backend = *AvailableBackends().back();
  const Backend& leaking = Leaking(backend, Leak::kBranch);
  const auto short_isopok = MakeIsopok(1, kP434, 8);
  const Request isopok = Signing(*short_isopok);
  const Request sius = Signing(*FindAlgorithm("sius-p764").value());
  const Request sqisign = Signing(*FindAlgorithm("sqisign-p324").value());
  std::printf("On the %s backend, %zu samples each:\n", backend.name, count);
  const bool leaks[] = {
      Differ("p434 key generation", backend, Setting::kTogether, MakingAKey,
             count),
      Differ("p434 key generation, neighbours", backend, Setting::kNeighbours,
             MakingAKey, count),
      Differ("isopok-p434 Sign, 14 rounds", backend, Setting::kAlone, isopok,
             count),
      Differ("sius-p764 Sign", backend, Setting::kTogether, sius, count),
      Differ("sius-p764 Sign, neighbours", backend, Setting::kNeighbours, sius,
             count),
      Differ("sqisign-p324 Sign", backend, Setting::kAlone, sqisign, count),
  };
  const bool caught[] = {
      Differ("planted: p434 key generation", leaking, Setting::kTogether,
             MakingAKey, count),
      Differ("planted: p434 key generation, neighbours", leaking,
             Setting::kNeighbours, MakingAKey, count),
  };
  return std::ranges::count(leaks, true) == 0 &&
         std::ranges::count(caught, false) == 0;
}

}  // namespace
}  // namespace isosign::testing

int main(int argc, char** argv) {
  return isosign::testing::Run(argc > 1 ? std::stoul(argv[1]) : 10000) ? 0 : 1;
}
