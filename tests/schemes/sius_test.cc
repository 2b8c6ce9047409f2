#include "core/schemes/sius/sius.h"

#include "core/curve/ladder.h"
#include "core/curve/start.h"
#include "core/schemes/registry.h"
#include "core/schemes/sius/encoding.h"
#include "core/schemes/sius/scheme.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/schemes/proof_testing.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

using sius::Face;
using ::testing::HasSubstr;

constexpr ProofKind kConfirm = ProofKind::kConfirm;
constexpr ProofKind kDisavow = ProofKind::kDisavow;
constexpr auto kRefused = absl::StatusCode::kFailedPrecondition;

// Eight rounds on a real prime, so that no accident hides a missing check.
class SiusTest : public ::testing::Test {
 protected:
  // A signer's commitment and both answers of each round, for the test to
  // alter before it replies.
  struct Proof {
    Claim claim;
    std::vector<Face> faces;
    std::vector<Bytes> answers[2];
  };

  // Runs the honest rounds for `claim`, true or not, with the secret of `key`.
  Proof Prove(const Claim& claim, const TestKey& key) {
    ByteReader reader(key.pair.private_key.Expose());
    return Must(engine_.Run(Rounds(claim, *ReadScalar(prime_, 2, reader))));
  }

  Transcript Answer(const Proof& proof, uint8_t challenge) const {
    Transcript transcript = {.verifier_commitment = binding_,
                             .challenge = {challenge}};
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      Append(transcript.commitment, Encode(prime_, proof.faces[i]).Expose());
      Append(transcript.response, proof.answers[challenge >> i & 1][i]);
    }
    return transcript;
  }

  // Why the verifier rejects the proof; empty if it accepts.
  std::string Fault(const Proof& proof, uint8_t challenge) const {
    return CheckTranscript(key_, proof.claim, Answer(proof, challenge))
        .reason();
  }

  // The true signature's points after `alter`.
  template <class Alter>
  Bytes Altered(Alter alter) const {
    const Basis basis =
        Basis::Broadcast(Field(prime_, Fastest(prime_), 1),
                         *sius::UnpackSignature(prime_, genuine_));
    const Fraction a = CoefficientThrough(basis);
    const Basis altered = alter(Fp2(basis.p.x.field(), Evaluate(a)), basis);
    return ToBytes(
        sius::PackSignature(
            prime_, {Evaluate(X(altered.p))[0], Evaluate(X(altered.q))[0],
                     Evaluate(X(altered.difference))[0]})
            .Expose());
  }
  Bytes Scaled(int ell) const {
    return Altered([ell](const Fp2& a, const Basis& basis) {
      std::vector<Point> points = basis.Points();
      for (Point& point : points) {
        point = MultiplyByPower(Curve::WithCoefficient(a), point, ell, 1);
      }
      return Basis::FromPoints(points);
    });
  }

  const Prime& prime_ = kP764;
  const sius::Scheme scheme_{3, prime_, 8};
  batch::Engine engine_;
  const TestKey key_{engine_, scheme_, 1};
  const Statement statement_ = key_.About("message", "context");
  const Bytes genuine_ = key_.Sign(statement_);
  const Bytes forged_ = key_.Sign(key_.About("another message"));
  const Bytes binding_ = Bytes(kVerifierCommitmentSize, 7);

 private:
  Task<Proof> Rounds(Claim claim, Integer secret) const {
    sius::SigningKey key{.secret = secret};
    co_await scheme_.steps.expand_key.Surely(key);
    const ByteView public_key = key_.pair.public_key;
    const Element k_m = co_await scheme_.MessageKernel(
        scheme_.MessageScalar(public_key, claim.statement));
    Proof proof{claim};
    std::vector<sius::ProofRound> rounds;
    for (size_t i = 0; i < scheme_.rounds; ++i) {
      const Bytes& seed = proof.answers[0].emplace_back(sius::kSeedSize, i);
      rounds.push_back(
          {scheme_.BlindingScalar(seed, i, binding_, public_key, claim), &k_m,
           &key.kernel});
    }
    co_await scheme_.steps.blind.Surely(rounds);
    co_await scheme_.steps.complete_face.Surely(rounds);
    for (const sius::ProofRound& round : rounds) {
      proof.faces.push_back(round.face);
      proof.answers[1].push_back(
          ToBytes(Encode(prime_, round.key_kernel).Expose()));
    }
    co_return proof;
  }
};

TEST_F(SiusTest, OnlyTrueClaimsAreProved) {
  ExpectOnlyTrueClaimsProved(key_, TestKey(engine_, scheme_, 2));
}

TEST(Sius, HeavyTheRegisteredSchemesProveOnlyTrueClaims) {
  const struct {
    const char* name;
    size_t size;
    const char* pin;
  } kCases[] = {
      {"sius-p764", 573,
       "7c762201735d3e44852064e13df9e1e6737ba5dacd4c388a99b85693fff47ddf"},
      {"sius-p1014", 761,
       "9ec2d8e44e3d3775c294aca6c5e42d6fbd259bf93f577dccc39d4210036063a9"}};
  batch::Engine engine;
  for (const auto& [name, size, pin] : kCases) {
    const Algorithm& algorithm = *Must(FindAlgorithm(name));
    const TestKey key(engine, algorithm, 1);
    ExpectOnlyTrueClaimsProved(key, TestKey(engine, algorithm, 2));
    const Statement statement = key.About("message");
    const Bytes signature = key.Sign(statement);
    EXPECT_EQ(signature.size(), size);
    EXPECT_EQ(StartProof(key, {kConfirm, statement, signature})
                  .opening()
                  .challenge.size(),
              128 / 8);
    // Signatures that users hold must keep confirming.
    EXPECT_EQ(Hex(Digest(DigestKind::kSha256, signature)), pin);
  }
}

// PARI takes the paper's route, by E_M.
TEST(Sius, AToySignatureAgreesWithPari) {
  const sius::Scheme scheme(3, kToy31, 8);
  batch::Engine engine({.backend = &Portable()});
  const Field field(kToy31, Portable(), 1);
  std::string script = "E = curve(6);";
  for (const int ell : {2, 3, 5}) {
    script += "B" + std::to_string(ell) + " = basis(E," +
              Gp(StoredStartBasis(field, ell)) + ");";
  }
  script += R"(check = ((k, h, xP, xQ, xD) ->
      my(C = concat(B5, [ellsub(E, B5[1], B5[2])]), X = [xP, xQ, xD]);
      my(M = walk(E, combine(E, B3, h), 3, 7, concat([combine(E, B2, k)], C)));
      my(AM = walk(M[1], M[2][1], 2, 10, M[2][2..4]));
      my(S = curve((xP*xQ + xP*xD + xQ*xD - 1)^2 / (4*xP*xQ*xD) - xP - xQ - xD));
      show(S.j == AM[1].j &&
           [weberOf(S, x) | x <- X] == [weberOf(AM[1], P[1]) | P <- AM[2]]));)";
  constexpr size_t kKeys = 20;
  for (uint64_t seed = 0; seed < kKeys; ++seed) {
    const TestKey key(engine, scheme, seed);
    const Statement statement = key.About("message");
    ByteReader reader(key.pair.private_key.Expose());
    script += "check(" + Gp(*ReadScalar(kToy31, 2, reader)) + "," +
              Gp(scheme.MessageScalar(key.pair.public_key, statement)) + "," +
              Gp(*sius::UnpackSignature(kToy31, key.Sign(statement))) + ");";
  }
  EXPECT_EQ(AskOracle(kToy31, script), std::vector(kKeys, Element{1}));
}

TEST_F(SiusTest, SignaturesUnderDifferentKeysShareABatchAndKeepTheirBytes) {
  const TestKey other(engine_, scheme_, 2);
  const Bytes other_genuine = other.Sign(statement_);
  for (const Backend* backend : BackendsFor(prime_)) {
    std::vector<batch::BatchReport> reports;
    batch::Engine engine(
        {.backend = backend,
         .workers = 1,
         .batch_size = 4,
         .batch_wait = batch::Seconds(600),
         .on_batch = [&](const auto& r) { reports.push_back(r); }});
    std::vector<Task<Bytes>> tasks;
    for (const TestKey* key : {&key_, &other, &other, &key_}) {
      tasks.push_back(key->signer->Sign(statement_, Secret()));
    }
    EXPECT_EQ(RunAll(engine, std::move(tasks)),
              (std::vector{genuine_, other_genuine, other_genuine, genuine_}));
    ASSERT_EQ(reports.size(), 1);
    EXPECT_EQ(reports[0].requests, 4);
    EXPECT_EQ(reports[0].inversions, 1);
  }
}

TEST_F(SiusTest, EachPartOfAFaceIsCheckedUnderEachBit) {
  const Proof honest = Prove({kConfirm, statement_, genuine_}, key_);
  ASSERT_EQ(Fault(honest, 0x00), "");
  ASSERT_EQ(Fault(honest, 0xff), "");
  const struct {
    Element Face::* part;
    const char* under_zero;
    const char* under_one;
  } kCases[] = {
      {&Face::a, "lead to E_C", "right order"},
      {&Face::message_kernel, "the message's kernel", "right order"},
      {&Face::j_ac, "lead to E_AC from the public key", "lead to E_AC"},
      {&Face::j_mc, "lead to E_MC", "lead to E_MC"},
      {&Face::j_amc, "does not lead to E_AMC", "lead to E_AMC"},
  };
  for (const auto& [part, under_zero, under_one] : kCases) {
    Proof proof = honest;
    proof.faces[7].*part = honest.faces[0].*part;
    EXPECT_THAT(Fault(proof, 0x7f), HasSubstr(under_zero));
    EXPECT_THAT(Fault(proof, 0xff), HasSubstr(under_one));
  }
}

// A signer can prepare a false claim for either bit, but not for both.
TEST_F(SiusTest, ASignerWhoGuessesTheChallengeFailsUnlessRight) {
  const Proof confirm = Prove({kConfirm, statement_, forged_}, key_);
  EXPECT_EQ(Fault(confirm, 0xff), "");
  EXPECT_THAT(Fault(confirm, 0xef), HasSubstr("does not lead to E_AMC"));

  Proof disavow = Prove({kDisavow, statement_, genuine_}, key_);
  EXPECT_EQ(Fault(disavow, 0xff), "");
  EXPECT_THAT(Fault(disavow, 0xfd), HasSubstr("the signature leads to E_AMC"));
  for (Face& face : disavow.faces) face.j_amc = face.j_mc;
  EXPECT_EQ(Fault(disavow, 0x00), "");
  EXPECT_THAT(Fault(disavow, 0x20), HasSubstr("lead to E_AMC"));
}

TEST_F(SiusTest, ASignerWithAnotherKeyCannotDisavow) {
  const Proof proof =
      Prove({kDisavow, statement_, genuine_}, TestKey(engine_, scheme_, 2));
  EXPECT_EQ(Fault(proof, 0xff), "");
  EXPECT_THAT(Fault(proof, 0xfe), HasSubstr("from the public key"));
}

TEST_F(SiusTest, TheSignerCannotChooseRepeatOrReplayItsBlinding) {
  const Claim claim = {kDisavow, statement_, forged_};
  const Proof honest = Prove(claim, key_);
  ASSERT_EQ(Fault(honest, 0x0f), "");

  Proof chosen = honest;  // A K_C that does not come from the seed.
  chosen.answers[0][7][0] ^= 1;
  EXPECT_THAT(Fault(chosen, 0x7f), HasSubstr("lead to E_C"));

  Proof repeated = honest;
  repeated.faces[7] = honest.faces[6];
  repeated.answers[0][7] = honest.answers[0][6];
  EXPECT_THAT(Fault(repeated, 0x3f), HasSubstr("lead to E_C"));

  Transcript replayed = Answer(honest, 0x7f);  // To another verifier.
  replayed.verifier_commitment[0] ^= 1;
  EXPECT_THAT(CheckTranscript(key_, claim, replayed).reason(),
              HasSubstr("lead to E_C"));

  Proof reused = honest;  // For another signature.
  reused.claim.signature = key_.Sign(key_.About("a third message"));
  EXPECT_THAT(Fault(reused, 0x7f), HasSubstr("lead to E_C"));
}

TEST_F(SiusTest, PointsOfTheWrongOrderAreCaught) {
  Proof proof = Prove({kConfirm, statement_, genuine_}, key_);
  const Field field(prime_, Fastest(prime_), 1);
  const Basis two = StartBasis(field, 2);
  const Point three = StartBasis(field, 3).p;
  const auto fault = [&](const Point& k_m, const Point& k_a) {
    proof.faces[0].a = {kStartCoefficient};
    proof.faces[0].message_kernel = Evaluate(X(k_m))[0];
    proof.answers[1][0] = ToBytes(Encode(prime_, Evaluate(X(k_a))[0]).Expose());
    return Fault(proof, 0xff);
  };
  const Curve e0 = StartCurve(field);
  EXPECT_THAT(fault(three, two.p), HasSubstr("lead to E_AC"));
  EXPECT_THAT(fault(MultiplyByPower(e0, three, 3, 1), two.p),
              HasSubstr("right order"));
  EXPECT_THAT(fault(StartBasis(field, 5).p, two.p), HasSubstr("right order"));
  EXPECT_THAT(fault(three, MultiplyByPower(e0, two.p, 2, 1)),
              HasSubstr("right order"));
  EXPECT_THAT(fault(three, StartBasis(field, 5).p), HasSubstr("right order"));
  EXPECT_THAT(fault(three, two.q), HasSubstr("right order"));  // Above (0, 0).
}

TEST_F(SiusTest, MalformedProofsAreInvalid) {
  const Claim claim = {kConfirm, statement_, genuine_};
  const Proof proof = Prove(claim, key_);
  for (const uint8_t challenge : {0x0f, 0xf0}) {
    for (Bytes Transcript::* part :
         {&Transcript::commitment, &Transcript::response}) {
      for (const int change : {-1, 1}) {
        Transcript transcript = Answer(proof, challenge);
        (transcript.*part).resize((transcript.*part).size() + change);
        EXPECT_THAT(CheckTranscript(key_, claim, transcript).reason(),
                    HasSubstr("wrong length"));
      }
    }
  }
  Proof unreduced = proof;
  unreduced.faces[3].j_mc.im = unreduced.faces[3].j_mc.im + prime_.p;
  EXPECT_THAT(Fault(unreduced, 0), HasSubstr("out of range"));
  unreduced = proof;
  unreduced.answers[1][3].back() = 0xff;
  EXPECT_THAT(Fault(unreduced, 0xff), HasSubstr("out of range"));
}

TEST_F(SiusTest, TheTrueCurveWithAlteredPointsIsRefused) {
  // Q + P in place of P is still a basis.
  const Bytes sheared = Altered([&](const Fp2& a, const Basis& basis) {
    const std::vector<Integer> one = {1};
    return Basis{Ladder(a, basis, one, 1), basis.q, basis.p};
  });
  for (const Bytes& signature : {Scaled(2), sheared}) {
    for (const ProofKind kind : {kConfirm, kDisavow}) {
      EXPECT_THAT(RunProof(key_, {kind, statement_, signature}),
                  FailsWith(kRefused, "the true curve with altered points"));
    }
  }
}

TEST_F(SiusTest, BytesThatAreNoBasisArePlainlyFalse) {
  Bytes flipped = genuine_;
  flipped[100] ^= 1;
  const Bytes dependent = Altered([](const Fp2& a, const Basis& basis) {
    return Basis{MultiplyByPower(Curve::WithCoefficient(a), basis.q, 3, 1),
                 basis.q,
                 MultiplyByPower(Curve::WithCoefficient(a), basis.q, 2, 1)};
  });
  for (const Bytes& signature : {Bytes(), Bytes(573), Bytes(573, 0xff),
                                 Bytes(574), flipped, Scaled(5), dependent}) {
    const Claim claim = {kDisavow, statement_, signature};
    EXPECT_EQ(Must(RunProof(key_, claim)), ProofEnd::kPlainlyFalse);
    // Nor does a client that asks anyway get a proof.
    EXPECT_THAT(CommitToProof(key_, claim, binding_),
                FailsWith(kRefused, "plainly false"));
    EXPECT_EQ(
        Must(CommitToProof(key_, {kConfirm, statement_, signature}, binding_)),
        nullptr);
  }
  EXPECT_THAT(Fault(Prove({kDisavow, statement_, Scaled(5)}, key_), 0xff),
              HasSubstr("not a basis"));
}

TEST_F(SiusTest, AKeyThatIsNoBasisIsAnError) {
  Bytes key = key_.pair.public_key;
  key[9] ^= 1;
  EXPECT_THAT(
      engine_.Run(scheme_.LoadVerifier(key)),
      FailsWith(absl::StatusCode::kInvalidArgument, "no basis of the 5-power"));
  EXPECT_THAT(engine_.Run(scheme_.LoadSigner({key_.pair.private_key, key})),
              FailsWith(absl::StatusCode::kInvalidArgument, "does not belong"));
}

TEST_F(SiusTest, AChallengeOfTheWrongSizeGetsNoResponse) {
  const auto commitment = Must(engine_.Run(key_.signer->prover()->Commit(
      {kConfirm, statement_, genuine_}, binding_, SeededEntropy(0))));
  EXPECT_THAT(commitment->responder->Respond(Bytes(2)),
              FailsWith(absl::StatusCode::kInvalidArgument, "2 bytes, not 1"));
}

TEST(SiusEncoding, PacksToTheBitInOneWay) {
  Random random;
  for (const Prime* prime : {&kToy31, &kP764, &kP1014}) {
    const StoredBasis points = {
        random.InField(*prime), {prime->p - 1, 0}, random.InField(*prime)};
    const Bytes packed = ToBytes(sius::PackSignature(*prime, points).Expose());
    const size_t bits = prime->bits;
    for (size_t i = 0; i < bits; ++i) {
      ASSERT_EQ(BitAt(packed, bits + i), points.p.im.Bits(i, 1));
      ASSERT_EQ(BitAt(packed, 5 * bits + i), points.difference.im.Bits(i, 1));
    }
    EXPECT_EQ(Gp(*sius::UnpackSignature(*prime, packed)), Gp(points));

    Bytes unreduced = packed;  // p - 1 becomes p.
    unreduced[2 * bits / 8] |= 1 << 2 * bits % 8;
    EXPECT_FALSE(sius::UnpackSignature(*prime, unreduced));
    if (prime == &kP764) continue;
    Bytes spare_bit = packed;
    spare_bit.back() |= 0x80;
    EXPECT_FALSE(sius::UnpackSignature(*prime, spare_bit));
  }
}

}  // namespace
}  // namespace isosign::testing
