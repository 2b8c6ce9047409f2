// With fixed randomness, no backend, mode, batch or neighbour changes a byte.
// ISOSIGN_DEEP runs twenty times as many batches.

#include <cstdlib>
#include <vector>

#include "core/schemes/isopok/isopok.h"
#include "core/schemes/sidh_sign/sidh_sign.h"
#include "core/schemes/sius/sius.h"
#include "core/schemes/yoo/yoo.h"
#include "gtest/gtest.h"
#include "tests/schemes/key_testing.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// A key's public half and a signature by it, then the verdicts on that and on a
// damaged copy.
Task<Bytes> Life(const Algorithm& algorithm, uint64_t seed) {
  Random random(seed);
  const Secret entropy(random.String(64));
  const KeyPair key = co_await algorithm.Generate(entropy);
  const auto signer = co_await algorithm.LoadSigner(key);
  const auto verifier = co_await algorithm.LoadVerifier(key.public_key);
  const Statement statement =
      *Statement::FromMessage(algorithm.info(), random.String(9), {});
  Bytes signature = co_await signer->Sign(statement, entropy);
  Bytes record = key.public_key;
  Append(record, signature);
  for (int i = 0; i < 2 && algorithm.info().kind == Kind::kSignature; ++i) {
    const Verdict verdict = co_await verifier->Verify(statement, signature);
    record.push_back(verdict.valid());
    signature[random() % signature.size()] ^= 1;
  }
  co_return record;
}

TEST(HeavyBatching, RandomBatchesGiveTheBytesOfLoneRequests) {
  const std::unique_ptr<Algorithm> algorithms[] = {
      MakeIsopok(1, kP434, 8), MakeYoo(1, kP377, 8),
      MakeYoo(1, kP434, 8, YooForm::kCompressed), MakeSidhSign(1, kP377, 8),
      MakeSius(1, kP764)};
  constexpr size_t kLives = 3 * std::size(algorithms);
  const auto life = [&](size_t i) {
    return Life(*algorithms[i % std::size(algorithms)], i);
  };
  batch::Engine alone({.backend = &Portable(), .workers = 1, .batch_size = 1});
  std::vector<Bytes> expected;
  while (expected.size() < kLives)
    expected.push_back(Must(alone.Run(life(expected.size()))));

  const std::vector<const Backend*> backends = AvailableBackends();
  Random random;
  for (int run = 0; run < (std::getenv("ISOSIGN_DEEP") ? 120 : 6); ++run) {
    batch::Engine engine(
        {.backend = backends[run % backends.size()],
         .batching = static_cast<batch::Batching>(random() % 3),
         .workers = static_cast<int>(1 + random() % 3),
         .batch_size = random() % 65,
         .batch_wait = batch::Seconds(random() % 2 * 0.002)});
    std::vector<Task<Bytes>> tasks;
    std::vector<Bytes> wanted;
    for (size_t count = 1 + random() % 12; count > 0; --count) {
      const size_t i = random() % kLives;
      tasks.push_back(life(i));
      wanted.push_back(expected[i]);
    }
    ASSERT_TRUE(RunAll(engine, std::move(tasks)) == wanted) << "run " << run;
  }
}

}  // namespace
}  // namespace isosign::testing
