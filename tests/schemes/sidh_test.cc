// Plain SIDH, the validation of its keys, and the BigMont hybrid.

#include "core/schemes/sidh/sidh.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/curve/start.h"
#include "core/schemes/sidh/hybrid.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

using ::testing::HasSubstr;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

Side Other(Side side) {
  return side == Side::kAlice ? Side::kBob : Side::kAlice;
}

Bytes Plain(const Secret& secret) { return ToBytes(secret.Expose()); }

Bytes LittleEndian(const Integer& value, size_t size) {
  Bytes bytes(size);
  value.ToBytes(bytes);
  return bytes;
}

// `bytes`, with `value` in the `size` bytes from `start`.
Bytes Overwritten(Bytes bytes, size_t start, size_t size,
                  const Integer& value) {
  value.ToBytes(std::span(bytes).subspan(start, size));
  return bytes;
}

// Every secret of one party on a toy prime, and its public key.
struct AllKeys {
  AllKeys(batch::Engine& engine, const Prime& prime, Side side)
      : party(prime, side) {
    const int bits =
        prime.Order(side == Side::kAlice ? 2 : 3).BitLengthVartime() - 1;
    for (const Integer& k : AllBelow(Integer(1) << bits)) {
      secrets.emplace_back(LittleEndian(k, party.secret_size()));
      keys.push_back(Must(engine.Run(party.PublicKey(secrets.back()))));
    }
  }

  Sidh party;
  std::vector<Secret> secrets;
  std::vector<Bytes> keys;
};

void ExpectEveryPairAgrees(const Prime& prime) {
  batch::Engine engine({.backend = &Portable(), .workers = 1});
  const AllKeys alice(engine, prime, Side::kAlice);
  const AllKeys bob(engine, prime, Side::kBob);
  for (size_t a = 0; a < alice.keys.size(); ++a) {
    // Honest keys with j in Fp are common here, so validation is left out.
    std::vector<Task<Secret>> tasks;
    for (size_t b = 0; b < bob.keys.size(); ++b) {
      tasks.push_back(
          alice.party.Agree(alice.secrets[a], bob.keys[b], Validation::kSkip));
      tasks.push_back(
          bob.party.Agree(bob.secrets[b], alice.keys[a], Validation::kSkip));
    }
    const std::vector<Secret> shared = RunAll(engine, std::move(tasks));
    for (size_t b = 0; b < bob.keys.size(); ++b) {
      ASSERT_EQ(Plain(shared[2 * b]), Plain(shared[2 * b + 1]))
          << "secrets " << a << " and " << b;
    }
  }
  for (const Bytes& key : alice.keys) {
    const Verdict verdict = Must(engine.Run(bob.party.Validate(key)));
    EXPECT_THAT(verdict.reason(), ::testing::AnyOf("", HasSubstr("in Fp")));
  }
}

TEST(Sidh, EveryPairAgreesOnTheSmallestPrime) { ExpectEveryPairAgrees(kToy9); }

TEST(Sidh, HeavyEveryPairAgreesOnTheNextPrime) {
  ExpectEveryPairAgrees(kToy16);
}

TEST(Sidh, NamesThePrimesThatItKnows) {
  EXPECT_THAT(Sidh::Find("p377", Side::kAlice),
              FailsWith(kInvalid, "p434, p503, p610 and p751"));
}

TEST(Sidh, RefusesBadSecrets) {
  batch::Engine engine({.workers = 1});
  const Sidh& bob = *Must(Sidh::Find("p434", Side::kBob));
  EXPECT_THAT(engine.Run(bob.PublicKey(Secret(27))),
              FailsWith(kInvalid, "Bob's secret on p434 has 28 bytes, not 27"));
  const Secret high(LittleEndian(Integer(1) << 217, 28));
  EXPECT_THAT(engine.Run(bob.PublicKey(high)),
              FailsWith(kInvalid, "217 bits, but this one has a higher bit"));
  EXPECT_THAT(engine.Run(bob.Agree(high, Bytes(330))).status(),
              FailsWith(kInvalid, "217 bits"));
}

class SidhValidation
    : public ::testing::TestWithParam<std::tuple<const Prime*, Side>> {
 protected:
  // The key of which `script` shows the three x. It has the peer's honest
  // curve E with its A, its points P and Q of order l^e, and key(E, P, Q).
  Bytes Craft(const std::string& script) const {
    ByteReader reader(honest_);
    const std::vector<Element> xs =
        AskOracle(prime_, absl::StrCat("l = ", ell_, "; [u, v, w] = [",
                                       Gp(*ReadBasis(prime_, reader)), "];", R"(
          A = (1 - u*v - u*w - v*w)^2 / (4*u*v*w) - u - v - w;
          E = curve(A); [P, Q] = basis(E, u, v, w);
          key = ((E, P, Q, s = 1) ->
            [show(R[1] / s) | R <- [P, Q, ellsub(E, P, Q)]]);
          )",
                                       script, ";\n"));
    return Plain(Encode(prime_, StoredBasis{xs.at(0), xs.at(1), xs.at(2)}));
  }

  void ExpectRejected(const Bytes& key, const std::string& fault) {
    const Verdict verdict = Must(engine_.Run(party_.Validate(key)));
    EXPECT_FALSE(verdict.valid());
    EXPECT_THAT(verdict.reason(), HasSubstr(fault));
    EXPECT_THAT(engine_.Run(party_.Agree(secret_, key)).status(),
                FailsWith(kInvalid, fault));
  }

  const Prime& prime_ = *std::get<0>(GetParam());
  const Side side_ = std::get<1>(GetParam());
  const int ell_ = side_ == Side::kAlice ? 2 : 3;
  batch::Engine engine_{{.workers = 1}};
  const Sidh& party_ = *Must(Sidh::Find(prime_.name, side_));
  const Sidh& peer_ = *Must(Sidh::Find(prime_.name, Other(side_)));
  const Secret secret_ = party_.MakeSecret(SeededEntropy(1));
  const Bytes honest_ =
      Must(engine_.Run(peer_.PublicKey(peer_.MakeSecret(SeededEntropy(2)))));
};

TEST_P(SidhValidation, AcceptsAnHonestKeyAndAnyOtherBasisLikeIt) {
  for (const Bytes& key : {honest_, Craft("key(E, elladd(E, P, Q), Q)")}) {
    EXPECT_EQ(Must(engine_.Run(party_.Validate(key))).reason(), "");
  }
}

TEST_P(SidhValidation, RejectsABadEncoding) {
  ExpectRejected({}, "bytes, not 0");
  ExpectRejected(Bytes(honest_.size() + 1),
                 absl::StrCat("has ", honest_.size(), " bytes"));
  const size_t size = prime_.fp_size();
  for (size_t start = 0; start < honest_.size(); start += size) {
    const Integer part =
        Integer::FromBytes(ByteView(honest_).subspan(start, size));
    ExpectRejected(Overwritten(honest_, start, size, part + prime_.p),
                   "unreduced");
  }
}

TEST_P(SidhValidation, RejectsAWrongCurve) {
  // (t², t³ + t) is on y² = x(x + 1)², and the chord still adds points.
  ExpectRejected(Craft(R"(s = F(2, 3); t = F(5, 1); show(s^2); show(t^2);
      show(((s^3 + s + t^3 + t) / (s^2 - t^2))^2 - 2 - s^2 - t^2))"),
                 "singular");
  ExpectRejected(Craft("E = curve(F(5, 7)); key(E, random(E), random(E))"),
                 "ordinary");
  const Field field(prime_, Portable(), 1);
  ExpectRejected(Plain(Encode(prime_, StoredStartBasis(field, ell_))),
                 "j-invariant is in Fp");
  // Another model of E0: its A is not in Fp, but its j is.
  ExpectRejected(Craft(R"(r = -3 + sqrt(8 * i^0); s = sqrt(r^2 - 1);
      E = curve((3 * r + 6) / s); key(E, random(E), random(E)))"),
                 "j-invariant is in Fp");
}

TEST_P(SidhValidation, RejectsWrongPoints) {
  ExpectRejected(Craft("key(E, ellmul(E, P, l), Q)"), "low order");
  ExpectRejected(Craft("key(E, P, ellmul(E, Q, l))"), "low order");
  ExpectRejected(Bytes(honest_.size()), "low order");
  ExpectRejected(Craft("key(E, ellmul(E, Q, 5), Q)"), "dependent");
  ExpectRejected(Craft("key(E, elladd(E, Q, ellmul(E, P, l)), Q)"),
                 "dependent");
  ExpectRejected(Craft(R"(s = i; while(issquare(s), s++);
      T = ellinit([0, A * s, 0, s^2, 0]); key(T, random(T), random(T), s))"),
                 "twist");
  const std::string stray =
      "until(R != [0], R = ellmul(E, random(E), (p + 1) / (5 - l)));";
  ExpectRejected(Craft(stray + "key(E, elladd(E, P, R), Q)"), "not divide");
  ExpectRejected(Craft(stray + "key(E, P, elladd(E, Q, R))"), "not divide");
  ExpectRejected(Must(engine_.Run(party_.PublicKey(secret_))), "our own side");
  if (ell_ == 2) ExpectRejected(Craft("key(E, Q, P)"), "above (0, 0)");
}

TEST_P(SidhValidation, CanBeSkippedButTheKernelIsStillChecked) {
  const Field field(prime_, Portable(), 1);
  const Bytes start = Plain(Encode(prime_, StoredStartBasis(field, ell_)));
  EXPECT_TRUE(
      engine_.Run(party_.Agree(secret_, start, Validation::kSkip)).ok());
  const Bytes own = Must(engine_.Run(party_.PublicKey(secret_)));
  EXPECT_THAT(
      engine_.Run(party_.Agree(secret_, own, Validation::kSkip)).status(),
      FailsWith(kInvalid, "no kernel of the right order"));
}

TEST_P(SidhValidation, GivesEachKeyOfABatchItsOwnVerdict) {
  batch::Engine engine(
      {.workers = 1, .batch_size = 8, .batch_wait = batch::Seconds(600)});
  std::vector<Task<Verdict>> tasks;
  tasks.reserve(8);
  for (int i = 0; i < 8; ++i) {
    tasks.push_back(party_.Validate(i % 3 ? honest_ : Bytes(honest_.size())));
  }
  const std::vector<Verdict> verdicts = RunAll(engine, std::move(tasks));
  for (int i = 0; i < 8; ++i) EXPECT_EQ(verdicts[i].valid(), i % 3 != 0);
}

// An even and an odd exponent of 2.
INSTANTIATE_TEST_SUITE_P(All, SidhValidation,
                         ::testing::Combine(::testing::Values(&kP434, &kP610),
                                            ::testing::Values(Side::kAlice,
                                                              Side::kBob)),
                         [](const auto& info) {
                           return absl::StrCat(
                               std::get<0>(info.param)->name,
                               std::get<1>(info.param) == Side::kAlice ? "Alice"
                                                                       : "Bob");
                         });

class Hybrid : public ::testing::Test {
 protected:
  static constexpr size_t kPart = 94;

  static Element Last(ByteView bytes) {
    return {Integer::FromBytes(bytes.last(kPart))};
  }
  static Bytes First(ByteView bytes) {
    return ToBytes(bytes.first(bytes.size() - kPart));
  }
  static Bytes WithLast(ByteView bytes, const Integer& value) {
    return Overwritten(ToBytes(bytes), bytes.size() - kPart, kPart, value);
  }

  batch::Engine engine_{{.workers = 1}};
  const HybridSidh& alice_ = *Must(HybridSidh::Find("p751", Side::kAlice));
  const HybridSidh& bob_ = *Must(HybridSidh::Find("p751", Side::kBob));
  const Secret a_ = alice_.MakeSecret(SeededEntropy(1));
  const Secret b_ = bob_.MakeSecret(SeededEntropy(2));
  const Bytes alice_key_ = Must(engine_.Run(alice_.PublicKey(a_)));
  const Bytes bob_key_ = Must(engine_.Run(bob_.PublicKey(b_)));
};

TEST_F(Hybrid, IsPlainSidhBesideTheEcdhThatTheOracleComputes) {
  EXPECT_EQ(alice_key_.size(), 658);
  EXPECT_EQ(bob_key_.size(), 658);
  const Bytes shared = Plain(Must(engine_.Run(alice_.Agree(a_, bob_key_))));
  EXPECT_EQ(shared, Plain(Must(engine_.Run(bob_.Agree(b_, alice_key_)))));

  const Sidh& plain = *Must(Sidh::Find("p751", Side::kAlice));
  const Secret secret(First(a_.Expose()));
  EXPECT_EQ(First(alice_key_), Must(engine_.Run(plain.PublicKey(secret))));
  EXPECT_EQ(First(shared),
            Plain(Must(engine_.Run(plain.Agree(secret, First(bob_key_))))));

  // x = 2 is on the twist, and x = 11 has a part of even order.
  const auto with = [&](uint64_t x) {
    return Last(
        Must(engine_.Run(alice_.Agree(a_, WithLast(bob_key_, x)))).Expose());
  };
  EXPECT_EQ(
      (std::vector{Last(alice_key_), Last(bob_key_), Last(shared), with(2),
                   with(11)}),
      AskOracle(kP751, absl::StrCat("a = 4 * ", Gp(Last(a_.Expose()).re),
                                    "; b = 4 * ", Gp(Last(b_.Expose()).re), R"(;
              E = curve(624450);
              times = ((k, x) -> show(ellmul(E, point(E, F(x, 0)), k)[1]));
              times(a, 3); times(b, 3); times(a * b, 3);
              times(a, 2); times(a, 11);
            )")));
}

// The trace is the paper's. A point that it kills proves it, by Hasse's bound.
TEST_F(Hybrid, TheCurveAndItsTwistHaveTheOrdersThatTheCodeRestsOn) {
  EXPECT_THAT(
      AskOracle(kP751, R"(
    t = 0x743FC8888E1D8916BAB6DD6500AD5265DFE2E04882877C * 2^192
      + 0x26BA8CD28BE24D10D3E729B0BD07BC79699230B6BC69FEAC;
    orders = [p + 1 - t, p + 1 + t] / 4;
    for(k = 1, 2, showInteger(ispseudoprime(orders[k]) && orders[k] > 2^748));
    E = curve(624450);
    showInteger(ellmul(E, point(E, F(3, 0)), orders[1]) == [0]);
    showInteger(kronecker(624450^2 - 4, p) == -1);
  )"),
      ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(Element{1})));
}

TEST_F(Hybrid, RejectsAFaultInEitherHalfOfAKey) {
  Bytes damaged = bob_key_;
  damaged[0] ^= 1;
  const std::pair<Bytes, const char*> faults[] = {
      {First(bob_key_), "has 658 bytes, not 564"},
      {WithLast(bob_key_, kP751.p), "ECDH coordinate is unreduced"},
      {WithLast(bob_key_, 0), "ECDH point has low order"},
      {WithLast(bob_key_, 1), "ECDH point has low order"},
      {WithLast(bob_key_, kP751.p - 1), "ECDH point has low order"},
      {damaged, "ordinary"},
  };
  EXPECT_TRUE(Must(engine_.Run(alice_.Validate(bob_key_))).valid());
  for (const auto& [key, fault] : faults) {
    EXPECT_THAT(Must(engine_.Run(alice_.Validate(key))).reason(),
                HasSubstr(fault));
    EXPECT_THAT(engine_.Run(alice_.Agree(a_, key)).status(),
                FailsWith(kInvalid, fault));
  }
}

TEST_F(Hybrid, RefusesOtherPrimesAndBadSecrets) {
  EXPECT_THAT(HybridSidh::Find("p434", Side::kBob),
              FailsWith(kInvalid, "p751 only"));
  EXPECT_THAT(engine_.Run(alice_.PublicKey(b_)),
              FailsWith(kInvalid, "141 bytes, not 142"));
  const auto with = [&](const Integer& scalar) {
    return engine_.Run(alice_.PublicKey(Secret(WithLast(a_.Expose(), scalar))));
  };
  const Integer bound = Integer(1) << 748;
  EXPECT_THAT(with(0), FailsWith(kInvalid, "above 0 and below 2^748"));
  EXPECT_THAT(with(bound), FailsWith(kInvalid, "above 0 and below 2^748"));
  EXPECT_TRUE(with(1).ok());
  EXPECT_TRUE(with(bound - 1).ok());
}

}  // namespace
}  // namespace isosign::testing
