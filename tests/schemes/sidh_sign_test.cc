#include "core/schemes/sidh_sign/sidh_sign.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/curve/start.h"
#include "core/schemes/registry.h"
#include "core/schemes/sidh/keys.h"
#include "tests/schemes/sidh_sign_testing.h"
#include "tests/schemes/slow_curve.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::sidh_sign {
namespace {

using namespace ::isosign::testing;  // NOLINT(google-build-using-namespace)
using ::testing::HasSubstr;

struct TableRow {
  const char* name;
  uint8_t id;
  size_t rounds, public_key_size, signature_size;
  // The start of the SHA-256 of a seeded signature.
  const char* digest;
};

// κ and the sizes are those of the paper's Table 1.
constexpr TableRow kTable[] = {
    {"sidh-sign-p377", 6, 128, 288, 61'440, "e8a12f448d706c1f"},
    {"sidh-sign-p434", 7, 128, 330, 70'400, "cdba17ac7e4532c4"},
    {"sidh-sign-p503", 8, 160, 378, 100'800, "52a6d4a5690896e6"},
    {"sidh-sign-p546", 9, 192, 414, 132'480, "0241a5b73356943e"},
    {"sidh-sign-p610", 10, 192, 462, 147'840, "d3b9736094b642d3"},
    {"sidh-sign-p697", 11, 256, 528, 225'280, "9f8a114f885030cb"},
    {"sidh-sign-p751", 12, 256, 564, 240'640, "c6eb09a0d5f60dda"},
};

TEST(SidhSign, NoSizeExceedsThePapers) {
  for (const TableRow& row : kTable) {
    const Algorithm& algorithm = *Must(FindAlgorithm(row.name));
    const AlgorithmInfo& info = algorithm.info();
    EXPECT_EQ(info.security, Security::kBroken);
    EXPECT_EQ(info.max_public_key_size, kKeyHeaderSize + row.public_key_size);
    EXPECT_LE(info.max_signature_size, row.signature_size);
    EXPECT_EQ(
        info.max_signature_size - kSignatureHeaderSize,
        row.rounds / 8 +
            row.rounds * OpeningSize(*algorithm.Cost(Operation::kSign).prime,
                                     kVerticals));
    EXPECT_TRUE(algorithm.Recognizes(Bytes{1, row.id}));
  }
}

TEST(SidhSign, HeavyEveryRegisteredSchemeSignsWithAllItsRounds) {
  batch::Engine engine;
  for (const TableRow& row : kTable) {
    const TestKey key(engine, *Must(FindAlgorithm(row.name)), 1);
    const Bytes signature = key.Sign(key.About("message"));
    EXPECT_TRUE(key.Verifies(key.About("message"), signature)) << row.name;
    // Signatures that users hold must keep verifying.
    EXPECT_EQ(Hex(Digest(DigestKind::kSha256, signature)).substr(0, 16),
              row.digest);
  }
}

// A = 0, j = 1728 and a basis search that runs long are all common here.
TEST(SidhSign, EveryKeyOfTheSmallestPrimeSigns) {
  const std::unique_ptr<Algorithm> scheme = MakeSidhSign(7, kToy9, 256);
  batch::Engine engine({.backend = &Portable(), .workers = 1});
  const auto& enveloped = static_cast<const EnvelopedAlgorithm&>(*scheme);
  for (const Integer& k : AllBelow(kToy9.Order(2))) {
    const StoredBasis image = Must(engine.Run(SidhKeys::Of(kToy9, 2).Image(k)));
    const TestKey key(engine, *scheme,
                      {EncodeScalar(kToy9, 2, k),
                       enveloped.WrapKey(Encode(kToy9, image).Expose())});
    EXPECT_TRUE(key.Verifies(key.About("m"), key.Sign(key.About("m"))));
  }
}

// Each round's E2 must be the quotient of E0 by the subgroup that the seed
// gives, and a vertical response must lead from E3 to the key's curve.
TEST(SidhSign, RoundsAgreeWithPari) {
  Signed s(kToy25, 32);
  const Secret seed = Xof("sidh-sign-toy25", "seed")
                          .Add(SeededEntropy(0))
                          .Add(s.key.pair.private_key)
                          .Add(s.statement.context())
                          .Add(s.statement.data())
                          .FinishSecret(64);
  const Field field(s.prime, Portable(), 1);
  std::string script = absl::StrCat(
      "E = curve(6); B = basis(E,", Gp(StoredStartBasis(field, 3)),
      "); K = combine(E, basis(E,", Gp(StoredStartBasis(field, 2)), "),",
      Gp(Integer::FromBytes(s.key.pair.private_key.Expose())), R"();
      quotient = ((E, B, s, points = []) -> walk(E, if(s < 3^7, combine(E, B, s),
          combine(E, [B[2], B[1]], 3 * (s - 3^7))), 3, 7, points));
      left = ((s, A) -> my(w = quotient(E, B, s, [K]));
        j3 = walk(w[1], w[2][1], 2, 13)[1].j; show(w[1].j == curve(A).j));
      right = ((s, u, v, w) ->
        my(E3 = curve((1 - u*v - u*w - v*w)^2 / (4*u*v*w) - u - v - w));
        show(E3.j == j3 && quotient(E3, basis(E3, u, v, w), s)[1].j ==
                           walk(E, K, 2, 13)[1].j));)");
  size_t checks = 0;
  for (size_t i = 0; i < s.rounds; ++i, ++checks) {
    const Subgroup psi = SampleSubgroup(
        s.prime, 3,
        Xof("sidh-sign-toy25", "round").Add(seed).AddNumber(i).Finish(64));
    const Opening opening = s.Read(i);
    absl::StrAppend(&script, "left(", Gp(psi.index), ",", Gp(opening.e2), ");");
    if (s.Opened(i) == kBottom) continue;
    absl::StrAppend(&script, "right(", Gp(opening.response.index), ",",
                    Gp(opening.image), ");");
    ++checks;
  }
  ASSERT_GT(checks, s.rounds + 8);
  EXPECT_EQ(AskOracle(s.prime, script), std::vector(checks, Element{1}));
}

TEST(SidhSign, HeavyTheBytesAreTheSameOnEveryBackendAndInEveryMode) {
  Signed s(kP377, 16);
  std::vector<batch::EngineOptions> settings = {
      {.batching = batch::Batching::kRequest, .batch_size = 1},
      {.batching = batch::Batching::kOff, .batch_size = 5}};
  for (const Backend* backend : BackendsFor(s.prime)) {
    settings.push_back({.backend = backend, .workers = 1, .batch_size = 32});
  }
  const TestKey neighbour(s.engine, *s.scheme, 2);
  for (const batch::EngineOptions& options : settings) {
    batch::Engine engine(options);
    SCOPED_TRACE(engine.backend().name);
    Pending other(engine,
                  neighbour.signer->Sign(s.statement, SeededEntropy(1)));
    EXPECT_EQ(
        Must(engine.Run(s.key.signer->Sign(s.statement, SeededEntropy(0)))),
        s.signature);
    EXPECT_TRUE(
        Must(engine.Run(s.key.verifier->Verify(s.statement, s.signature)))
            .valid());
  }
}

TEST(SidhSign, RepeatedEntropyGivesOtherCurvesForAnotherStatement) {
  Signed s(kP377, 16);
  for (const Statement& other :
       {s.key.About("other", "context"), s.key.About("message", "other")}) {
    const Bytes signature = s.key.Sign(other);
    for (size_t i = 0; i < s.rounds; ++i) {
      const ByteView curve = ByteView(s.signature).subspan(s.Offset(i), 16);
      EXPECT_TRUE(std::ranges::search(signature, curve).empty()) << i;
    }
  }
}

TEST(SidhSign, AnotherMessageContextOrKeyIsInvalid) {
  Signed s(kP377, 32);
  EXPECT_EQ(s.Fault(s.signature), "");
  EXPECT_THAT(s.Fault(s.key.About("messagf", "context"), s.signature),
              HasSubstr("does not match"));
  EXPECT_THAT(s.Fault(s.key.About("message", "contexu"), s.signature),
              HasSubstr("does not match"));

  // Exchanging P1 and Q1 keeps the key's curve, so only the hash can tell.
  KeyPair pair = s.key.pair;
  const auto p1 = pair.public_key.begin() + kKeyHeaderSize;
  std::rotate(p1, p1 + s.prime.fp2_size(), p1 + 2 * s.prime.fp2_size());
  const auto twin = Must(s.engine.Run(s.scheme->LoadVerifier(pair.public_key)));
  Bytes bytes = s.signature;
  EXPECT_THAT(Must(s.engine.Run(twin->Verify(s.statement, bytes))).reason(),
              HasSubstr("names another key"));
  std::ranges::copy_n(Fingerprint(pair.public_key).begin(), kKeyHintSize,
                      &bytes[kKeyHeaderSize]);
  EXPECT_THAT(Must(s.engine.Run(twin->Verify(s.statement, bytes))).reason(),
              HasSubstr("does not match"));
}

// No change to a signature shows this, since another E2 fails other checks too.
TEST(SidhSign, TheChallengeBindsEachRoundsCurve) {
  Signed s(kToy25, 64);
  std::vector<Opening> rounds(s.rounds);
  const auto challenge = [&] {
    return Challenge(s.scheme->info(), s.prime, {}, s.statement, rounds);
  };
  for (Opening& round : rounds) {
    const Bytes before = challenge();
    round.e2 = {1};
    EXPECT_NE(challenge(), before);
  }
}

TEST(SidhSign, AChangeToAnyByteOrToTheLengthIsInvalid) {
  Signed s(kToy25, 24);
  Random random;
  for (size_t i = 0; i < s.signature.size(); ++i) {
    Bytes changed = s.signature;
    changed[i] ^= 1 << random() % 8;
    ASSERT_NE(s.Fault(changed), "") << "byte " << i;
    ASSERT_THAT(s.Fault(ToBytes(ByteView(s.signature).first(i))),
                HasSubstr(i < kSignatureHeaderSize
                              ? "not a signature of sidh-sign-toy25"
                              : "wrong length"));
  }
  Bytes longer = s.signature;
  longer.push_back(0);
  EXPECT_THAT(s.Fault(longer), HasSubstr("wrong length"));
}

TEST(SidhSign, AnUnreducedCoordinateIsInvalid) {
  Signed s(kP377, 16);
  const auto widen = [&](Integer& part) { part = part + s.prime.p; };
  for (const Bytes& bytes : {
           s.With(kBottom, [&](Opening& o) { widen(o.e2.re); }),
           s.With(kVerticals, [&](Opening& o) { widen(o.e2.im); }),
           s.With(kVerticals, [&](Opening& o) { widen(o.image.q.re); }),
       }) {
    EXPECT_THAT(s.Fault(bytes), HasSubstr("out of range"));
  }
}

// The paper's responses are generators, and any multiple of one verifies. What
// is left of that here is s + ℓ^e in place of s, and the index of s after a
// turn of the whole count.
TEST(SidhSign, ASubgroupHasNoSecondName) {
  Signed s(kP434, 16);
  for (const Side side : {kVerticals, kBottom}) {
    const int ell = ResponseEll(side);
    const auto shifted = [&](const Integer& by) {
      return s.Fault(s.With(
          side, [&](Opening& o) { o.response.index = o.response.index + by; }));
    };
    EXPECT_NE(shifted(s.prime.Order(ell)), "");
    EXPECT_THAT(shifted(s.prime.Order(ell) * 2), HasSubstr("out of range"));
    EXPECT_THAT(shifted(SubgroupCount(s.prime, ell)),
                HasSubstr("out of range"));
  }
}

TEST(SidhSign, OneIndexAloneIsAValidResponse) {
  Signed s(kToy16, 16);
  for (const Side side : {kVerticals, kBottom}) {
    int valid = 0;
    const Integer count = SubgroupCount(s.prime, ResponseEll(side));
    for (const Integer& index : AllBelow(count * 3)) {
      const auto rename = [&](Opening& o) { o.response.index = index; };
      valid += s.Fault(s.With(side, rename)).empty();
    }
    EXPECT_EQ(valid, 1);
  }
}

TEST(SidhSign, CurvesChosenForASlowSearchAreCutShort) {
  Signed s(kP377, 64);
  for (const int ell : {2, 3}) {
    const Opening slow = {.e2 = SlowCurve(s.prime, ell)};
    Bytes signature =
        ToBytes(ByteView(s.signature).first(kSignatureHeaderSize));
    Append(signature, Bytes(s.rounds / 8, 0xff));
    for (size_t i = 0; i < s.rounds; ++i) {
      AppendOpening(s.prime, kBottom, slow, signature);
    }
    EXPECT_THAT(s.Fault(signature), HasSubstr("exceeded its limit")) << ell;
  }
}

TEST(SidhSign, AHostileCurveIsNamedAndHarmsNoNeighbour) {
  Signed s(kP377, 16);
  const Field field(s.prime, Fastest(s.prime), 4);
  for (const Side side : {kVerticals, kBottom}) {
    // Two singular curves and an ordinary one, in a batch with an honest round.
    size_t first = 0;
    while (s.Opened(first) != side) ++first;
    ByteReader key(ByteView(s.key.pair.public_key).subspan(kKeyHeaderSize));
    const Element e1 = Evaluate(CoefficientThrough(
        Basis::Broadcast(field, *ReadBasis(s.prime, key))))[0];
    SearchBudget budget(s.rounds);
    std::vector<VerifierRound> rounds(4, {s.Read(first), &e1, &budget});
    rounds[0].e2 = {2};
    rounds[1].e2 = {5, 7};
    rounds[3].e2 = {s.prime.p - 2};
    std::vector<void*> batch;
    batch.reserve(rounds.size());
    for (VerifierRound& round : rounds) batch.push_back(&round);

    const auto& check = Steps::Of(s.prime).check;
    Inverter inverter;
    const Mask passed = (side == kBottom ? check.bottom : check.verticals)
                            .Run(field, inverter, batch);
    EXPECT_EQ(BitsOf(passed, 4), (std::vector{false, false, true, false}));
    if (side == kBottom) {
      VerifierRound alone{s.Read(first), &e1, &budget};
      check.bottom.Run(field.Scalar(1), inverter, std::array<void*, 1>{&alone});
      EXPECT_EQ(rounds[2].image.p, alone.image.p);
    }
    for (const size_t i : {0, 1, 3}) {
      EXPECT_THAT(s.Fault(s.With(side, [&](Opening& o) { o = rounds[i]; })),
                  HasSubstr(absl::StrCat("no basis of ", ResponseEll(side))));
    }
  }
}

}  // namespace
}  // namespace isosign::sidh_sign
