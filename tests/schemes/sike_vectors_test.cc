// The known answers of SIKE, whose key encapsulation runs both sides of SIDH.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "core/curve/start.h"
#include "core/schemes/sidh/sidh.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/hex.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

Bytes Shake256(ByteView first, ByteView second, size_t size) {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  Bytes out(size);
  EVP_DigestInit(context.get(), EVP_shake256());
  EVP_DigestUpdate(context.get(), first.data(), first.size());
  EVP_DigestUpdate(context.get(), second.data(), second.size());
  EVP_DigestFinalXOF(context.get(), out.data(), size);
  return out;
}

using Record = std::map<std::string, Bytes>;

// Decapsulates the record's ciphertext as Bob, and makes it again as Alice.
// Agree validates both public keys, so a record takes six rounds.
Task<bool> CheckRecord(const Prime& prime, Record record) {
  const Sidh& alice = **Sidh::Find(prime.name, Side::kAlice);
  const Sidh& bob = **Sidh::Find(prime.name, Side::kBob);
  const ByteView ciphertext = record["ct"];
  const Bytes c0 = ToBytes(ciphertext.first(alice.public_key_size()));
  const ByteView c1 = ciphertext.subspan(c0.size());

  const Secret bob_secret(
      ByteView{record["sk"]}.subspan(c1.size(), bob.secret_size()));
  const Bytes bob_key = co_await bob.PublicKey(bob_secret);
  EXPECT_EQ(bob_key, record["pk"]);
  const Secret bob_j = co_await bob.Agree(bob_secret, c0);
  Bytes message = Shake256(bob_j.Expose(), {}, c1.size());
  for (size_t i = 0; i < message.size(); ++i) message[i] ^= c1[i];
  EXPECT_EQ(Shake256(message, ciphertext, c1.size()), record["ss"]);

  const Secret alice_secret = EncodeScalar(
      prime, 2,
      Integer::FromBytes(Shake256(message, bob_key, alice.secret_size()))
          .LowBits(prime.a));
  const Bytes alice_key = co_await alice.PublicKey(alice_secret);
  EXPECT_EQ(alice_key, c0);
  const Secret alice_j = co_await alice.Agree(alice_secret, bob_key);
  EXPECT_EQ(ToBytes(alice_j.Expose()), ToBytes(bob_j.Expose()));
  co_return true;
}

class SikeVectors : public ::testing::TestWithParam<const Prime*> {
 protected:
  void SetUp() override {
    const char* vectors = std::getenv("ISOSIGN_VECTORS");
    if (vectors == nullptr) GTEST_SKIP() << "ISOSIGN_VECTORS is not set";
    folder_ = std::filesystem::path(vectors) / "sike";
  }

  void CheckAllRecords(const Backend& backend) const {
    SCOPED_TRACE(backend.name);
    std::ifstream file(folder_ / (prime_.name + std::string(".rsp")));
    std::vector<Record> records;
    for (std::string line; std::getline(file, line);) {
      std::string name, equals, hex;
      std::istringstream(line) >> name >> equals >> hex;
      if (name == "count") records.emplace_back();
      if (name.size() == 2) {
        records.back()[name] = FromHex(hex);
      }
    }
    ASSERT_EQ(records.size(), 20);

    // All in one batch, so that no record takes the scalar kernel.
    size_t lane_rounds = 0;
    batch::Engine engine({
        .backend = &backend,
        .workers = 1,
        .batch_size = records.size(),
        .batch_wait = batch::Seconds(600),
        .on_batch =
            [&](const batch::BatchReport& report) {
              if (report.lanes > 0) lane_rounds += report.rounds;
            },
    });
    std::vector<Task<bool>> tasks;
    tasks.reserve(records.size());
    for (Record& record : records) tasks.push_back(CheckRecord(prime_, record));
    RunAll(engine, std::move(tasks));
    EXPECT_EQ(lane_rounds, backend.lanes > 1 ? 6 * records.size() : 0);
  }

  const Prime& prime_ = *GetParam();
  std::filesystem::path folder_;
};

TEST_P(SikeVectors, OurRuleGivesTheBases) {
  std::ifstream file(folder_ / "generators.txt");
  std::vector<Element> expected;
  for (std::string prime, name, re, im; file >> prime >> name >> re >> im;) {
    if (prime != prime_.name) continue;
    expected.push_back(
        {IntegerFromHex(re.substr(3)), IntegerFromHex(im.substr(3))});
  }
  const Field field(prime_, Portable(), 1);
  const StoredBasis& two = StoredStartBasis(field, 2);
  const StoredBasis& three = StoredStartBasis(field, 3);
  EXPECT_EQ(expected, (std::vector{two.p, two.q, two.difference, three.p,
                                   three.q, three.difference}));
}

TEST_P(SikeVectors, HeavyEveryRecordPassesOnEveryBackend) {
  for (const Backend* backend : BackendsFor(prime_)) CheckAllRecords(*backend);
}

TEST_P(SikeVectors, EveryRecordPassesOnTheChosenBackend) {
  CheckAllRecords(*Must(FindBackend("auto")));
}

INSTANTIATE_TEST_SUITE_P(All, SikeVectors,
                         ::testing::Values(&kP434, &kP503, &kP610, &kP751),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
