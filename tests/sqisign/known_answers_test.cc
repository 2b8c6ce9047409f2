// The official known answers of SQIsign 3.0. They are our only evidence that
// other implementations accept our signatures, and that the responses have the
// right distribution.

#include <algorithm>
#include <deque>

#include "absl/strings/str_cat.h"
#include "core/curve/ladder.h"
#include "core/curve/multiples.h"
#include "core/schemes/sqisign/endomorphisms.h"
#include "core/schemes/sqisign/hinted_basis.h"
#include "tests/sqisign/records.h"
#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {
namespace {

using sqisign::KeyRound;
using sqisign::Refusal;
using sqisign::VerifyRound;

class KnownAnswersTest : public LevelTest {
 protected:
  void SetUp() override {
    if (!HaveVectors()) GTEST_SKIP() << "ISOSIGN_VECTORS is not set.";
    records_ = ReadRecords(parameters_);
  }

  // Remakes every record from its seed, all at once. Each has a neighbor that
  // makes a key and a signature of its own.
  void ExpectRemade(const batch::EngineOptions& options) {
    batch::Engine engine(options);
    std::vector<Task<bool>> jobs;
    for (uint64_t i = 0; const Record& record : records_) {
      jobs.push_back(Remake(record));
      if (options.backend->lanes > 1) jobs.push_back(Neighbor(i++));
    }
    RunAll(engine, std::move(jobs));
  }

  std::vector<Record> records_;

 private:
  Task<bool> Remake(const Record& record) const {
    const std::optional<KeyPair> pair =
        co_await sqisign::GenerateFromSeed(scheme_, record.key_seed);
    EXPECT_EQ(pair.value().public_key, scheme_.WrapKey(record.public_key));
    EXPECT_EQ(Hex(pair->private_key.Expose()), Hex(record.secret_key));
    const auto signer = co_await sqisign::KeySigner::Load(scheme_, *pair);
    const Statement statement = About(record.message);
    const std::optional<Bytes> signature =
        co_await signer->SignFromSeed(statement, record.sign_seed);
    EXPECT_EQ(Hex(signature.value()), Hex(record.signature));
    co_return true;
  }

  Task<bool> Neighbor(uint64_t seed) const {
    const KeyPair pair = co_await scheme_.Generate(SeededEntropy(seed));
    const auto signer = co_await scheme_.LoadSigner(pair);
    co_await signer->Sign(About({}), SeededEntropy(seed));
    co_return true;
  }
};

TEST_P(KnownAnswersTest, AreRemadeFromTheirSeeds) {
  ExpectRemade({.backend = AvailableBackends().back()});
}

TEST_P(KnownAnswersTest, HeavyAreRemadeOnEveryBackendAndInEveryMode) {
  for (const Backend* backend : BackendsFor(prime_)) {
    SCOPED_TRACE(backend->name);
    ExpectRemade({.backend = backend,
                  .workers = 1,
                  .batch_wait = std::chrono::milliseconds(5)});
  }
  for (const auto mode : {batch::Batching::kRequest, batch::Batching::kOff}) {
    ExpectRemade({.backend = AvailableBackends().back(), .batching = mode});
  }
}

TEST_P(KnownAnswersTest, HeavyVerifyInEveryLaneBesideValidAndInvalidOnes) {
  for (const Backend* backend : BackendsFor(prime_)) {
    SCOPED_TRACE(backend->name);
    std::vector<KeyRound> keys;
    keys.reserve(records_.size());
    for (const Record& record : records_) {
      keys.push_back({Must(DecodePublicKey(parameters_, record.public_key))});
    }
    ASSERT_TRUE(
        RunStep(scheme_.verifying.expand_key, *backend, keys).AllVartime());

    // Every two records are followed by an invalid signature. One kind puts
    // zeros into the inversions that the batch shares.
    std::deque<std::pair<VerifyRound, const Record*>> line;
    for (size_t i = 0; i < records_.size(); ++i) {
      VerifyRound round = {
          &keys[i], Must(DecodeSignature(parameters_, records_[i].signature))};
      line.emplace_back(round, &records_[i]);
      if (i % 2 == 0) continue;
      if (i % 4 == 1) round.signature.matrix = {};
      if (i % 4 == 3) round.key = &keys[0];
      line.emplace_back(round, nullptr);
    }
    for (int shift = 0; shift < backend->lanes; ++shift) {
      std::vector<VerifyRound> rounds;
      rounds.reserve(line.size());
      for (const auto& [round, record] : line) rounds.push_back(round);
      RunStep(scheme_.verifying.recover_commitment, *backend, rounds);
      for (size_t i = 0; i < rounds.size(); ++i) {
        const Record* record = line[i].second;
        ASSERT_EQ(rounds[i].refusal == Refusal::kNone, record != nullptr) << i;
        if (record == nullptr) continue;
        EXPECT_EQ(HashToChallenge(parameters_, record->public_key,
                                  rounds[i].commitment, record->message),
                  rounds[i].signature.challenge);
      }
      // One more round in front moves all the others up a lane.
      line.push_front(line.back());
    }
  }
}

TEST_P(KnownAnswersTest, VerifyThroughTheAlgorithm) {
  for (const Record& record : records_) {
    const auto verifier = Must(engine_.Run(
        scheme_.LoadVerifier(Must(ToEncodedKey(scheme_, record.public_key)))));
    EXPECT_TRUE(Must(engine_.Run(verifier->Verify(About(record.message),
                                                  record.signature)))
                    .valid());
  }
}

// We derive the matrices that the SQIsign team lists.
TEST_P(KnownAnswersTest, TheEndomorphismsActAsPublished) {
  const NamedValues values("start-curves.txt",
                           absl::StrCat(prime_.name, "_", prime_.cofactor));
  const auto& action = sqisign::Endomorphisms::Of(prime_);
  EXPECT_EQ(action.basis().p, values.InField("xP"));
  EXPECT_EQ(action.basis().q, values.InField("xQ"));
  EXPECT_EQ(action.basis().difference, values.InField("xPmQ"));
  const auto expect = [&](const std::string& name,
                          const quaternion::Quaternion& element) {
    const auto entry = [&](const char* place) {
      return values.Number("M_" + name + place).LowBits(prime_.a - 1);
    };
    const Matrix matrix = action.MatrixOf(element);
    EXPECT_EQ(matrix.p.p, entry("[0][0]")) << name;
    EXPECT_EQ(matrix.q.p, entry("[0][1]")) << name;
    EXPECT_EQ(matrix.p.q, entry("[1][0]")) << name;
    EXPECT_EQ(matrix.q.q, entry("[1][1]")) << name;
  };
  expect("i", {{0, 2}, {0, 0}});
  expect("(i+j)/2", {{0, 1}, {1, 0}});
  expect("(1+k)/2", {{1, 0}, {0, 1}});
}

INSTANTIATE_TEST_SUITE_P(All, KnownAnswersTest, AllLevels(),
                         ::testing::PrintToStringParamName());

using TraceTest = KnownAnswersTest;

TEST_P(TraceTest, EveryValueOfVerifyMatches) {
  const NamedValues trace("trace-p324.txt", "Verify");
  const auto key = Must(DecodePublicKey(parameters_, records_[0].public_key));
  const auto signature =
      Must(DecodeSignature(parameters_, records_[0].signature));
  EXPECT_EQ(key.a, trace.InField("pk.A"));
  EXPECT_EQ(key.hint.ToByte(), trace.Number("pk.hint"));
  EXPECT_EQ(signature.auxiliary.a, trace.InField("aux.A"));
  EXPECT_EQ(signature.auxiliary.hint.ToByte(), trace.Number("aux.hint"));
  EXPECT_EQ(signature.challenge_hint.ToByte(), trace.Number("chl.hint"));
  EXPECT_EQ(signature.challenge, trace.Number("challenge"));
  const auto& [first, second] = signature.matrix;
  EXPECT_EQ(first.p, trace.Number("M[0][0]"));
  EXPECT_EQ(second.p, trace.Number("M[0][1]"));
  EXPECT_EQ(first.q, trace.Number("M[1][0]"));
  EXPECT_EQ(second.q, trace.Number("M[1][1]"));

  const auto expect_point = [&](const std::string& name, const Point& point) {
    EXPECT_EQ(Evaluate(X(point))[0], trace.InField(name)) << name;
  };
  const auto expect_basis = [&](const std::string& name, const Basis& basis) {
    expect_point(name + ".xP", basis.p);
    expect_point(name + ".xQ", basis.q);
    expect_point(name + ".xPmQ", basis.difference);
    return basis;
  };
  const Field field(prime_, Fastest(prime_), 1);
  const int bits = parameters_.response_torsion();
  Inverter inverter;
  const Fp2 a = Fp2::Broadcast(field, key.a);
  const Basis basis = expect_basis(
      "pk.basis",
      HintedBasis(a, std::span(&key.hint, 1), parameters_.key_torsion()));
  const Point kernel =
      Ladder(a, basis, {&signature.challenge, 1}, parameters_.challenge_bits);
  expect_point("kernel.xK", kernel);
  expect_point("kernel.x4K", DoubleAffine(A24(a), kernel, 2));
  const Fp2 challenged =
      sqisign::WalkChallenge(inverter, a, kernel, parameters_.challenge_bits).a;
  EXPECT_EQ(ValuesOf(challenged)[0], trace.InField("chl.A"));
  expect_basis("aux.basis",
               HintedBasis(Fp2::Broadcast(field, signature.auxiliary.a),
                           std::span(&signature.auxiliary.hint, 1), bits));

  Mask sound(field, true);
  const Combiner combiner(
      inverter, challenged,
      expect_basis("chl.basis",
                   HintedBasis(challenged,
                               std::span(&signature.challenge_hint, 1), bits)),
      sound);
  const auto [p, q] = combiner.Apply(std::array{signature.matrix}, bits);
  expect_basis("chl.moved",
               {p, q,
                combiner.Combine(std::array{first.p - second.p},
                                 std::array{first.q - second.q}, bits)});

  std::vector<KeyRound> keys = {{key}};
  RunStep(scheme_.verifying.expand_key, Fastest(prime_), keys);
  std::vector<VerifyRound> rounds = {{keys.data(), signature}};
  RunStep(scheme_.verifying.recover_commitment, Fastest(prime_), rounds);
  EXPECT_EQ(rounds[0].commitment, trace.InField("com.A"));
}

INSTANTIATE_TEST_SUITE_P(First, TraceTest, ::testing::Values(&sqisign::kLevel1),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
