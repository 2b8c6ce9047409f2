// The signer around its mathematics: seeds, stored keys, and starting again.

#include <atomic>
#include <set>

#include "core/schemes/registry.h"
#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {
namespace {

using SignerTest = LevelTest;

TEST_P(SignerTest, IsRegisteredAsABareExperimentalSignature) {
  const Algorithm& algorithm = *Must(FindAlgorithm(scheme_.info().name));
  const AlgorithmInfo& info = algorithm.info();
  EXPECT_EQ(info.security, Security::kExperimental);
  EXPECT_THAT(info.security_note, ::testing::HasSubstr("not proved harmless"));
  EXPECT_FALSE(info.digest || info.binds_context);
  EXPECT_FALSE(algorithm.SignaturesNameKey());

  const TestKey key(engine_, algorithm, 1);
  EXPECT_EQ(Must(AlgorithmOfKey(key.pair.public_key)), &algorithm);
  for (const size_t size : {size_t{0}, kMaxMessageSize}) {
    const Statement statement = About(Bytes(size, 'm'));
    const Bytes signature = key.Sign(statement);
    EXPECT_EQ(signature.size(), info.max_signature_size);
    EXPECT_TRUE(key.Verifies(statement, signature));
  }
}

// Two responses to one commitment would give the key away.
TEST_P(SignerTest, RepeatedEntropyNeverRepeatsACommitment) {
  const TestKey first(engine_, scheme_, 1);
  const TestKey second(engine_, scheme_, 2);
  const auto commitment = [&](const TestKey& key, const char* message,
                              uint64_t entropy) {
    std::vector<sqisign::KeyRound> keys = {{Must(DecodePublicKey(
        parameters_, Must(scheme_.UnwrapKey(key.pair.public_key))))}};
    RunStep(scheme_.verifying.expand_key, Fastest(prime_), keys);
    std::vector<sqisign::VerifyRound> rounds = {
        {keys.data(),
         Must(DecodeSignature(parameters_,
                              key.Sign(key.About(message), entropy)))}};
    RunStep(scheme_.verifying.recover_commitment, Fastest(prime_), rounds);
    return Gp(rounds[0].commitment);
  };
  const std::string usual = commitment(first, "a", 1);
  EXPECT_EQ(commitment(first, "a", 1), usual);
  EXPECT_NE(commitment(first, "b", 1), usual);
  EXPECT_NE(commitment(second, "a", 1), usual);
  EXPECT_NE(commitment(first, "a", 2), usual);
}

TEST_P(SignerTest, ADamagedSecretKeyIsNotLoaded) {
  const KeyPair pair = TestKey(engine_, scheme_, 1).pair;
  const ByteView public_key = Must(scheme_.UnwrapKey(pair.public_key));
  const sqisign::SecretKey sound =
      DecodeSecretKey(scheme_.setting, public_key, pair.private_key).value();
  const auto loads = [&](const Secret& bytes) {
    const auto signer =
        engine_.Run(scheme_.LoadSigner({bytes, pair.public_key}));
    EXPECT_TRUE(signer.ok() || absl::IsInvalidArgument(signer.status()));
    return signer.ok();
  };
  const auto loads_after = [&](auto change) {
    sqisign::SecretKey key = sound;
    change(key.ideal.norm, key.ideal.rho, key.matrix);
    return loads(EncodeSecretKey(parameters_, public_key, key));
  };
  using quaternion::Gaussian, quaternion::Int;
  EXPECT_TRUE(loads_after([](Int&, Gaussian&, Matrix&) {}));
  EXPECT_FALSE(loads(Secret()));
  EXPECT_FALSE(loads(Secret(pair.private_key.size())));
  EXPECT_FALSE(loads(TestKey(engine_, scheme_, 2).pair.private_key));
  Secret longer = pair.private_key;
  longer.Append(Bytes{0});
  EXPECT_FALSE(loads(longer));

  // The first of these breaks the congruence, and the others keep it.
  EXPECT_FALSE(
      loads_after([](Int&, Gaussian& r, Matrix&) { r.re = r.re + 2; }));
  EXPECT_FALSE(
      loads_after([](Int& n, Gaussian& r, Matrix&) { r.re = r.re + 2 * n; }));
  EXPECT_FALSE(
      loads_after([](Int& n, Gaussian& r, Matrix&) { r.im = r.im + 2 * n; }));
  EXPECT_FALSE(loads_after([](Int& n, Gaussian& r, Matrix&) {
    n = 1;
    r = {0, 1};
  }));
  EXPECT_FALSE(loads_after([&](Int& n, Gaussian& r, Matrix&) {
    r = {2, 1};
    n = scheme_.setting.algebra.Norm({r, {1, 0}});
  }));
  // A sound ideal whose norm is in range and is a multiple of 3.
  const quaternion::Algebra& algebra = scheme_.setting.algebra;
  EXPECT_FALSE(loads_after([&](Int& n, Gaussian& r, Matrix&) {
    const integer::Divisor thrice(3 * n);
    while (!IsZero(thrice.Remainder(algebra.Norm({r, {1, 0}})))) {
      r = IsLess(r.re, 4 * n) ? Gaussian{r.re + 2 * n, r.im}
                              : Gaussian{r.re - 4 * n, r.im + 2 * n};
      r = r.Narrow(n.bits() + 4);
    }
    n = thrice.value();
  }));
  EXPECT_FALSE(loads_after([](Int&, Gaussian&, Matrix& m) { m.q = m.p; }));
  EXPECT_FALSE(
      loads_after([](Int&, Gaussian&, Matrix& m) { m.p.p = 0 - m.p.p; }));
}

TEST_P(SignerTest, ASignatureThatDoesNotVerifyIsWithheld) {
  KeyPair pair = TestKey(engine_, scheme_, 1).pair;
  // The matrix stays normal and invertible, but is no longer this key's.
  pair.private_key.ExposeMutable().back() ^= 1;
  const TestKey wrong(engine_, scheme_, pair);
  EXPECT_THAT(engine_.Run(wrong.signer->Sign(About({}), SeededEntropy(1))),
              FailsWith(absl::StatusCode::kInternal, "was withheld"));
}

INSTANTIATE_TEST_SUITE_P(Level1, SignerTest,
                         ::testing::Values(&sqisign::kLevel1),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Heavy, SignerTest,
                         ::testing::Values(&sqisign::kLevel3,
                                           &sqisign::kLevel5),
                         ::testing::PrintToStringParamName());

// Makes one check of a limit fail: the one with this number, counted from 0.
class FailingLimits {
 public:
  integer::Limits Get() {
    return integer::Limits([this](std::string_view name, uint64_t, int) {
      // These only reject a generator, and the search goes on to the next.
      if (name.find("the norm equation's") != name.npos) return true;
      return checks_++ != failing_ && failing_ != kAll;
    });
  }
  void Fail(int number) {
    checks_ = 0;
    failing_ = number;
  }
  int checks() const { return checks_; }

  static constexpr int kNone = -1;
  static constexpr int kAll = -2;

 private:
  std::atomic<int> checks_ = 0;
  int failing_ = kNone;
};

TEST(PassingALimit, StartsAgainFromAnotherSeed) {
  FailingLimits limits;
  const sqisign::Scheme scheme(sqisign::kLevel1, limits.Get());
  batch::Engine engine;
  const TestKey key(engine, scheme, 1);
  const int key_checks = limits.checks();
  const Statement statement = key.About("message");
  limits.Fail(FailingLimits::kNone);
  const Bytes usual = key.Sign(statement);
  const int sign_checks = limits.checks();
  ASSERT_GT(key_checks, 5);
  ASSERT_GT(sign_checks, 15);

  // Whichever limit is passed, the result is that of the second attempt.
  std::set<Bytes> keys, signatures;
  for (int number = 0; number < key_checks; ++number) {
    limits.Fail(number);
    keys.insert(Must(engine.Run(scheme.Generate(SeededEntropy(1)))).public_key);
  }
  for (int number = 0; number < sign_checks; ++number) {
    limits.Fail(number);
    signatures.insert(key.Sign(statement));
  }
  EXPECT_THAT(keys, ::testing::ElementsAre(::testing::Ne(key.pair.public_key)));
  ASSERT_THAT(signatures, ::testing::ElementsAre(::testing::Ne(usual)));
  EXPECT_TRUE(key.Verifies(statement, *signatures.begin()));

  limits.Fail(FailingLimits::kAll);
  EXPECT_THAT(engine.Run(key.signer->Sign(statement, SeededEntropy(1))),
              FailsWith(absl::StatusCode::kInternal, "8 attempts"));
  EXPECT_THAT(engine.Run(scheme.Generate(SeededEntropy(1))),
              FailsWith(absl::StatusCode::kInternal, "8 attempts"));
}

}  // namespace
}  // namespace isosign::testing
