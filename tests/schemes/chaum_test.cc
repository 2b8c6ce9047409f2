#include "core/schemes/chaum/chaum.h"

#include <openssl/err.h>

#include <set>
#include <string>
#include <vector>

#include "core/schemes/registry.h"
#include "gtest/gtest.h"
#include "tests/schemes/proof_testing.h"

namespace isosign {
namespace {

using p256::kPointSize;
using p256::kScalarSize;
using p256::Point;
using p256::Scalar;
using testing::HasSubstr;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
// The group's order n, and the field's prime p.
constexpr char kOrder[] =
    "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551";
constexpr char kPrime[] =
    "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";

const Point& G() { return Point::Generator(); }

Scalar Random(uint64_t seed) {
  return Scalar::Derive(Xof("test", "scalar").AddNumber(seed));
}

Bytes Wire(const Point& point) { return point.Encode(); }
Bytes Wire(const Scalar& scalar) { return ToBytes(scalar.Encode().Expose()); }
Bytes Wire(const Bytes& bytes) { return bytes; }
template <class... Parts>
Bytes Join(const Parts&... parts) {
  Bytes joined;
  (Append(joined, Wire(parts)), ...);
  return joined;
}

class ChaumTest : public testing::Test {
 protected:
  std::string Objection(const Claim& claim, const Bytes& commitment,
                        const Bytes& response) const {
    const Verdict verdict = CheckTranscript(key_, claim,
                                            {.commitment = commitment,
                                             .challenge = Wire(c_),
                                             .response = response});
    return verdict.valid() ? "accepted" : verdict.reason();
  }

  // The honest steps of Confirm, with `x` for the key.
  std::string ConfirmWith(const Scalar& x, const Point& s) const {
    return Objection({ProofKind::kConfirm, statement_, s.Encode()},
                     Join(k1_ * G(), k1_ * m_), Join(k1_ + c_ * x));
  }

  // The honest steps of Disavow, with `x` for the key and `difference` for C.
  std::string DisavowWith(const Scalar& x, const Point& s,
                          const Bytes& difference) const {
    return Objection({ProofKind::kDisavow, statement_, s.Encode()},
                     Join(difference, k1_ * G() - k2_ * y_, k1_ * m_ - k2_ * s),
                     Join(k1_ + c_ * x * r_, k2_ + c_ * r_));
  }

  // Commitments made backwards from a challenge and responses, with no key.
  Bytes SimulateConfirm(const Point& s, const Scalar& c,
                        const Scalar& z) const {
    return Join(z * G() - c * y_, z * m_ - c * s);
  }
  Bytes SimulateDisavow(const Point& s, const Scalar& c, const Scalar& z1,
                        const Scalar& z2) const {
    const Point difference = r_ * G();
    return Join(difference, z1 * G() - z2 * y_,
                z1 * m_ - z2 * s - c * difference);
  }

  batch::Engine engine_{{.workers = 1}};
  const TestKey key_{engine_, ChaumP256(), 1};
  const Statement statement_ = key_.About("message", "context");
  const Scalar x_ = *Scalar::Decode(key_.pair.private_key.Expose());
  const Point y_ = *Point::Decode(ByteView(key_.pair.public_key).subspan(2));
  const Point m_ = ChaumMessagePoint(key_.pair.public_key, statement_);
  const Point genuine_ = *Point::Decode(key_.Sign(statement_));
  const Scalar other_x_ = Random(1);
  const Point forged_ = other_x_ * m_;
  const Scalar c_ = Random(2), r_ = Random(3), k1_ = Random(4), k2_ = Random(5);

  const Claim confirm_genuine_{ProofKind::kConfirm, statement_, Wire(genuine_)};
  const Claim disavow_genuine_{ProofKind::kDisavow, statement_, Wire(genuine_)};
  const Claim confirm_forged_{ProofKind::kConfirm, statement_, Wire(forged_)};
  const Claim disavow_forged_{ProofKind::kDisavow, statement_, Wire(forged_)};
};

TEST_F(ChaumTest, OnlyTrueClaimsAreProved) {
  ExpectOnlyTrueClaimsProved(key_, TestKey(engine_, ChaumP256(), 2));
}

TEST_F(ChaumTest, ASignatureIsTheBarePointXM) {
  EXPECT_EQ(key_.Sign(statement_, 99), (x_ * m_).Encode());
  EXPECT_EQ(Hex(key_.pair.public_key), "0102" + Hex((x_ * G()).Encode()));
  EXPECT_EQ(Must(AlgorithmOfKey(key_.pair.public_key)), &ChaumP256());
}

// The Python verifier checks the same bytes, in
// docs/specifications/undeniable.md.
TEST_F(ChaumTest, KeysAndSignaturesNeverChange) {
  EXPECT_EQ(
      Hex(Wire(y_)),
      "0265640eac6409892797d9beee75fa3fec10aa196b9d2a8634d99fb73046b83bf6");
  EXPECT_EQ(
      Hex(Wire(genuine_)),
      "0384bf2b8c8f94d2cbb9707e23a8818d7708b85d28a06ab374d69609ae98507e57");
  EXPECT_EQ(Hex(StartProof(key_, confirm_genuine_).commitment()),
            "b678ec9df75739a50df463efb6f283771fcd32da21dbfd9e3da6102d37db07f2");
}

TEST_F(ChaumTest, TheMessagePointBindsThePublicKey) {
  const TestKey other(engine_, ChaumP256(), 2);
  EXPECT_FALSE(ChaumMessagePoint(other.pair.public_key, statement_) == m_);
}

TEST_F(ChaumTest, ASimulatorWithNoPrivateKeyProvesEveryClaim) {
  for (const Point* s : {&genuine_, &forged_}) {
    EXPECT_EQ(Objection({ProofKind::kConfirm, statement_, s->Encode()},
                        SimulateConfirm(*s, c_, k1_), Join(k1_)),
              "accepted");
    EXPECT_EQ(Objection({ProofKind::kDisavow, statement_, s->Encode()},
                        SimulateDisavow(*s, c_, k1_, k2_), Join(k1_, k2_)),
              "accepted");
  }
}

TEST_F(ChaumTest, ASignerWhoGuessesTheChallengeIsCaught) {
  const Scalar guess = Random(6);
  EXPECT_THAT(Objection(confirm_forged_, SimulateConfirm(forged_, guess, k1_),
                        Join(k1_)),
              HasSubstr("does not match"));
  EXPECT_THAT(
      Objection(disavow_genuine_, SimulateDisavow(genuine_, guess, k1_, k2_),
                Join(k1_, k2_)),
      HasSubstr("does not match"));
}

TEST_F(ChaumTest, AReplayedProofIsCaught) {
  for (const Claim& claim : {confirm_genuine_, disavow_forged_}) {
    const Transcript old = HonestTranscript(key_, claim, 1);
    const auto convinces = [&](uint64_t seed) {
      const ProofVerifier verifier = StartProof(key_, claim, seed);
      return Must(engine_.Run(verifier.Check(old.commitment, old.response)))
          .valid();
    };
    EXPECT_TRUE(convinces(1));
    EXPECT_FALSE(convinces(2));
  }
}

// Each of the next five cheaters passes every check but one.

TEST_F(ChaumTest, ConfirmingWithAnotherKeyIsCaught) {
  EXPECT_EQ(ConfirmWith(x_, genuine_), "accepted");
  EXPECT_THAT(ConfirmWith(other_x_, forged_), HasSubstr("the public key"));
}

TEST_F(ChaumTest, ConfirmingAFalseSignatureWithTheTrueKeyIsCaught) {
  EXPECT_THAT(ConfirmWith(x_, forged_), HasSubstr("match the signature"));
}

TEST_F(ChaumTest, DisavowingWithAnotherKeyIsCaught) {
  EXPECT_EQ(DisavowWith(x_, forged_, Wire(r_ * (genuine_ - forged_))),
            "accepted");
  EXPECT_THAT(DisavowWith(other_x_, genuine_, Wire(r_ * (forged_ - genuine_))),
              HasSubstr("the public key"));
}

TEST_F(ChaumTest, DisavowingWithAnInventedDifferenceIsCaught) {
  EXPECT_THAT(DisavowWith(x_, genuine_, Wire(r_ * G())),
              HasSubstr("match the signature"));
}

TEST_F(ChaumTest, DisavowingWithTheIdentityIsCaught) {
  // SEC 1 writes the identity as one zero byte, and some libraries pad that.
  for (const size_t size : {size_t{1}, kPointSize}) {
    EXPECT_THAT(DisavowWith(x_, genuine_, Bytes(size)),
                HasSubstr("commitment is malformed"));
  }
}

TEST_F(ChaumTest, AResponseHasOneEncoding) {
  const Scalar zero = *Scalar::Decode(Bytes(kScalarSize));
  const Bytes commitment = SimulateConfirm(genuine_, c_, zero);
  EXPECT_EQ(Objection(confirm_genuine_, commitment, Join(zero)), "accepted");
  EXPECT_THAT(Objection(confirm_genuine_, commitment, FromHex(kOrder)),
              HasSubstr("response is malformed"));
}

TEST_F(ChaumTest, AnyChangeToAProofIsCaught) {
  for (const Claim& claim : {confirm_genuine_, disavow_forged_}) {
    const Transcript honest = HonestTranscript(key_, claim);
    for (const auto move : {&Transcript::commitment, &Transcript::response}) {
      const size_t size = (honest.*move).size();
      for (size_t i = 0; i < size; ++i) {
        Transcript flipped = honest;
        (flipped.*move)[i] ^= 1 << (i % 8);
        EXPECT_FALSE(CheckTranscript(key_, claim, flipped).valid()) << i;
      }
      for (const size_t other : {size + 1, 2 * size, size - 1, size_t{0}}) {
        Transcript resized = honest;
        (resized.*move).resize(other);
        EXPECT_FALSE(CheckTranscript(key_, claim, resized).valid()) << other;
      }
    }
  }
}

// x = 0 is on the curve, so x = p would be a second encoding; x = 1 is not.
std::vector<Bytes> NonPoints(const Point& point) {
  return {Bytes(),
          Bytes(1),
          Bytes(kPointSize),
          Bytes(1 << 20, 2),
          point.EncodeUncompressed(),
          Join(point, Bytes(1)),
          FromHex(std::string("02") + kPrime),
          FromHex("02" + std::string(63, '0') + "1")};
}

TEST_F(ChaumTest, BytesThatAreNoPointArePlainlyFalse) {
  const Bytes commitment(kVerifierCommitmentSize);
  const Transcript honest = HonestTranscript(key_, confirm_genuine_);
  for (const Bytes& bytes : NonPoints(genuine_)) {
    const Claim confirm{ProofKind::kConfirm, statement_, bytes};
    const Claim disavow{ProofKind::kDisavow, statement_, bytes};
    EXPECT_EQ(Must(RunProof(key_, confirm)), ProofEnd::kPlainlyFalse);
    EXPECT_THAT(CheckTranscript(key_, confirm, honest).reason(),
                HasSubstr("not a point"));
    // A verifier who asks all the same.
    EXPECT_EQ(Must(CommitToProof(key_, confirm, commitment)), nullptr);
    EXPECT_THAT(CommitToProof(key_, disavow, commitment),
                FailsWith(absl::StatusCode::kFailedPrecondition, "plainly"));
    EXPECT_FALSE(Point::Decode(bytes).has_value());
    EXPECT_EQ(ERR_peek_error(), 0);
  }
}

TEST_F(ChaumTest, MalformedKeysAreRefused) {
  for (const Bytes& body : NonPoints(y_)) {
    EXPECT_THAT(engine_.Run(ChaumP256().LoadVerifier(Join(Bytes{1, 2}, body))),
                FailsWith(kInvalid, "public key"));
  }
  for (const Bytes& x :
       {Bytes(), Bytes(kScalarSize), FromHex(kOrder), Wire(other_x_)}) {
    EXPECT_THAT(
        engine_.Run(ChaumP256().LoadSigner({Secret(x), key_.pair.public_key})),
        FailsWith(kInvalid, "private key"));
  }
}

TEST_F(ChaumTest, AChallengeThatIsNoScalarIsAnError) {
  const auto commitment = Must(engine_.Run(key_.signer->prover()->Commit(
      confirm_genuine_, Bytes(kVerifierCommitmentSize), SeededEntropy(1))));
  for (const Bytes& challenge : {Bytes(), Bytes(33), FromHex(kOrder)}) {
    EXPECT_THAT(commitment->responder->Respond(challenge),
                FailsWith(kInvalid, "challenge"));
    EXPECT_THAT(engine_.Run(key_.verifier->proof_checker()->CheckProof(
                    confirm_genuine_, {.challenge = challenge})),
                FailsWith(kInvalid, "challenge"));
  }
}

TEST_F(ChaumTest, ARepeatedRandomStateRepeatsNoNonce) {
  // Under the challenge 0, a response is the nonces themselves.
  std::set<std::string> nonces;
  size_t count = 0;
  const auto collect = [&](const TestKey& key, const Claim& claim,
                           uint8_t verifier_commitment, uint64_t seed) {
    const auto commitment = Must(engine_.Run(key.signer->prover()->Commit(
        claim, Bytes(kVerifierCommitmentSize, verifier_commitment),
        SeededEntropy(seed))));
    const std::string response =
        ToString(Must(commitment->responder->Respond(Bytes(kScalarSize))));
    for (size_t i = 0; i < response.size(); i += kScalarSize, ++count) {
      nonces.insert(response.substr(i, kScalarSize));
    }
  };
  const auto disavow = [&](const Statement& statement, const Point& s) {
    return Claim{ProofKind::kDisavow, statement, s.Encode()};
  };
  collect(key_, confirm_genuine_, 0, 0);
  collect(key_, disavow_forged_, 0, 0);
  collect(key_, disavow_forged_, 1, 0);
  collect(key_, disavow_forged_, 0, 1);
  collect(key_, disavow(statement_, G()), 0, 0);
  collect(key_, disavow(key_.About("massage", "context"), forged_), 0, 0);
  collect(key_, disavow(key_.About("message", "contest"), forged_), 0, 0);
  collect(TestKey(engine_, ChaumP256(), 2), disavow_forged_, 0, 0);
  EXPECT_EQ(count, 15);
  EXPECT_EQ(nonces.size(), count);
}

}  // namespace
}  // namespace isosign
