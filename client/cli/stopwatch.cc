#include "client/cli/stopwatch.h"

#include <openssl/evp.h>

#include <array>
#include <cmath>
#include <ctime>

#include "core/base/check.h"
#include "core/base/openssl.h"

namespace isosign::cli {
namespace {

// One job runs first, to learn its cost. Then come this many repeats of about
// kRepeatSeconds each, unless kMaxSeconds are spent sooner.
constexpr int kRepeats = 3;
constexpr double kRepeatSeconds = 0.15;
constexpr double kMaxSeconds = 3;
constexpr size_t kMaxJobs = 512;

// A job cheaper than this may have a single round, and so fill the lanes only
// when it runs with others.
constexpr double kOneRoundSeconds = 0.05;
constexpr size_t kLanes = 8;

}  // namespace

double CpuSeconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double TimeX25519() {
  constexpr int kRuns = 10;
  constexpr int kDerivations = 100;
  using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
  const Key own(EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519"));
  const Key peer(EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519"));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new(own.get(), nullptr));
  ISOSIGN_CHECK(context && EVP_PKEY_derive_init(context.get()) == 1 &&
                EVP_PKEY_derive_set_peer(context.get(), peer.get()) == 1);
  double best = INFINITY;
  for (int run = 0; run < kRuns; ++run) {
    const double start = CpuSeconds();
    for (int i = 0; i < kDerivations; ++i) {
      std::array<uint8_t, 32> shared;
      size_t size = shared.size();
      ISOSIGN_CHECK(EVP_PKEY_derive(context.get(), shared.data(), &size) == 1);
    }
    best = std::min(best, (CpuSeconds() - start) / kDerivations);
  }
  return best;
}

size_t Repeats::NextCount() const {
  if (done_ == 0) return 1;
  if (done_ > kRepeats || spent_ >= kMaxSeconds) return 0;
  if (best_ >= kOneRoundSeconds) return std::ceil(kRepeatSeconds / best_);
  return std::min<double>(std::ceil(kRepeatSeconds / best_ / kLanes) * kLanes,
                          kMaxJobs);
}

void Repeats::Record(size_t count, double seconds) {
  const double each = seconds / count;
  best_ = done_++ == 0 ? each : std::min(best_, each);
  spent_ += seconds;
}

}  // namespace isosign::cli
