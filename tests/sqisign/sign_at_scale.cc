// Makes many keys and signatures from fresh entropy, verifies each signature
// again, and prints the largest counts and widths against their limits. It
// fails if a signature does, or if any attempt had to start again.
//
//   sign_at_scale p324|p500|p664 KEYS SIGNATURES_FOR_EACH_KEY

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <semaphore>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/random.h"
#include "core/engine/engine.h"
#include "core/schemes/sqisign/scheme.h"
#include "core/schemes/sqisign/signer.h"

namespace isosign::testing {
namespace {

// What was used of each limit.
class Tally {
 public:
  bool Note(std::string_view name, uint64_t used, int limit) {
    const std::lock_guard lock(mutex_);
    Row& row = rows_[{std::string(name), limit}];
    ++row.count;
    row.sum += used;
    row.squares += static_cast<double>(used) * used;
    row.most = std::max(row.most, used);
    return true;
  }

  // Returns whether every limit held.
  bool Print() const {
    std::printf("%-44s %9s %8s %8s %7s %7s\n", "", "times", "mean", "sigma",
                "most", "limit");
    bool held = true;
    for (const auto& [key, row] : rows_) {
      const double mean = row.sum / row.count;
      std::printf("%-44s %9.0f %8.1f %8.1f %7ju %7d\n", key.first.c_str(),
                  row.count, mean,
                  std::sqrt(row.squares / row.count - mean * mean),
                  uintmax_t{row.most}, key.second);
      held = held && std::cmp_less_equal(row.most, key.second);
    }
    return held;
  }

 private:
  struct Row {
    double count = 0;
    double sum = 0;
    double squares = 0;
    uint64_t most = 0;
  };

  std::mutex mutex_;
  std::map<std::pair<std::string, int>, Row> rows_;
};

// Gives the number of valid signatures. No attempt is repeated.
Task<int> SignWithOneKey(const sqisign::Scheme& scheme, int signatures) {
  const std::optional<KeyPair> pair = co_await sqisign::GenerateFromSeed(
      scheme, FreshEntropy(sqisign::kSeedSize));
  if (!pair) co_return 0;
  const auto signer = co_await sqisign::KeySigner::Load(scheme, *pair);
  const auto verifier = co_await scheme.LoadVerifier(pair->public_key);
  int valid = 0;
  for (int i = 0; i < signatures; ++i) {
    const Statement statement = co_await Statement::FromMessage(
        scheme.info(), FreshEntropy().Expose(), {});
    const std::optional<Bytes> signature = co_await signer->SignFromSeed(
        statement, FreshEntropy(sqisign::kSeedSize));
    if (!signature) continue;
    const Verdict verdict = co_await verifier->Verify(statement, *signature);
    valid += verdict.valid() ? 1 : 0;
  }
  co_return valid;
}

bool Run(const sqisign::Parameters& parameters, int keys, int signatures) {
  constexpr int kKeysAtOnce = 96;
  Tally tally;
  const sqisign::Scheme scheme(
      parameters, integer::Limits(std::bind_front(&Tally::Note, &tally)));
  std::counting_semaphore<> room(kKeysAtOnce);
  std::atomic<int> valid = 0;
  batch::Engine engine;
  for (int key = 0; key < keys; ++key) {
    room.acquire();
    engine.Submit(SignWithOneKey(scheme, signatures), {},
                  [&](const absl::StatusOr<int>& result) {
                    if (!result.ok()) {
                      std::printf("%s\n", result.status().ToString().c_str());
                    }
                    valid += result.value_or(0);
                    room.release();
                  });
  }
  for (int i = 0; i < kKeysAtOnce; ++i) room.acquire();
  std::printf("%s: %d of %d signatures under %d keys are valid.\n",
              scheme.info().name.c_str(), valid.load(), keys * signatures,
              keys);
  return tally.Print() && valid == keys * signatures;
}

}  // namespace
}  // namespace isosign::testing

int main(int argc, char** argv) {
  namespace sqisign = isosign::sqisign;
  ISOSIGN_CHECK(argc == 4);
  for (const auto* level :
       {&sqisign::kLevel1, &sqisign::kLevel3, &sqisign::kLevel5}) {
    if (std::string_view(argv[1]) != level->prime.name) continue;
    return isosign::testing::Run(*level, std::stoi(argv[2]), std::stoi(argv[3]))
               ? 0
               : 1;
  }
  std::fprintf(stderr, "The level is p324, p500 or p664.\n");
  return 2;
}
