// isopok's verifier, and the hybrid.

#include "core/schemes/isopok/isopok.h"

#include "core/schemes/registry.h"
#include "core/schemes/standard/standard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/schemes/isopok_testing.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

using isopok::Side;
using ::testing::HasSubstr;

// A signature under a fixed key.
struct Signed {
  Signed(const Prime& prime, int security_bits)
      : prime(prime),
        scheme(13, prime, security_bits),
        engine({.backend = &Fastest(prime)}),
        key(engine, scheme, 1),
        statement(key.About("message", "context")),
        signature(key.Sign(statement)) {}

  // Why the bytes are invalid; empty if they are valid.
  std::string Fault(const Bytes& bytes) {
    return Must(engine.Run(key.verifier->Verify(statement, bytes))).reason();
  }
  std::vector<Response> Responses(Side side) const {
    return ResponsesOf(scheme, signature, side);
  }
  void ExpectFlipInvalid(size_t bit) {
    Bytes flipped = signature;
    flipped[bit / 8] ^= 1 << bit % 8;
    EXPECT_NE(Fault(flipped), "") << bit;
  }

  const Prime& prime;
  const isopok::Scheme scheme;
  batch::Engine engine;
  const TestKey key;
  const Statement statement;
  const Bytes signature;
};

TEST(Isopok, HasItsStatedRoundsAndSizes) {
  const auto mean_size = [](const isopok::Scheme& scheme) {
    return kSignatureHeaderSize + 2 * scheme.hash_size() +
           scheme.rounds *
               (scheme.ResponseSize(Side::kLeft) +
                scheme.ResponseSize(Side::kBottom) +
                scheme.ResponseSize(Side::kRight)) /
               3;
  };
  const isopok::Scheme small(13, kP434, 128);
  const isopok::Scheme large(14, kP751, 192);
  EXPECT_EQ(small.rounds, 219);
  EXPECT_EQ(large.rounds, 329);
  EXPECT_EQ(mean_size(small), 21'544);
  EXPECT_EQ(mean_size(large), 52'205);
  EXPECT_EQ(DefaultAlgorithm().info().name, "isopok-p434-ed25519");
}

TEST(Isopok, SidesAreUnbiased) {
  const isopok::Scheme scheme(13, kP434, 128);
  Random random;
  double counts[3] = {};
  constexpr int kHashes = 10'000;
  for (int i = 0; i < kHashes; ++i) {
    for (const Side side : scheme.SidesOf(random.String(32))) {
      ++counts[static_cast<int>(side)];
    }
  }
  // σ is 700. Bytes modulo 3 with no rejection would add 5,700 to one count.
  for (const double count : counts) EXPECT_NEAR(count, kHashes * 73, 2'800);
}

TEST(Isopok, AnotherMessageContextOrKeyIsInvalid) {
  Signed s(kP434, 16);
  EXPECT_EQ(s.Fault(s.signature), "");
  EXPECT_FALSE(s.key.Verifies(s.key.About("messagf", "context"), s.signature));
  EXPECT_FALSE(s.key.Verifies(s.key.About("message", "contexu"), s.signature));
  const TestKey other(s.engine, s.scheme, 2);
  EXPECT_THAT(s.Fault(other.Sign(s.statement)), HasSubstr("names another key"));
  EXPECT_THAT(
      s.Fault(Overwritten(other.Sign(s.statement), 0,
                          ByteView(s.signature).first(kSignatureHeaderSize))),
      HasSubstr("does not match"));
}

TEST(Isopok, TheBytesAreTheSameOnEveryBackendAndInEveryMode) {
  Signed s(kP434, 8);
  for (const Backend* backend : BackendsFor(s.prime)) {
    for (const auto mode : {batch::Batching::kShared, batch::Batching::kOff}) {
      batch::Engine engine({.backend = backend, .batching = mode});
      const TestKey key(engine, s.scheme, 1);
      EXPECT_EQ(key.pair.public_key, s.key.pair.public_key) << backend->name;
      EXPECT_EQ(key.Sign(s.statement), s.signature) << backend->name;
      EXPECT_TRUE(key.Verifies(s.statement, s.signature)) << backend->name;
    }
  }
}

TEST(Isopok, HeavyFlippingAnyBitOfAToySignatureMakesItInvalid) {
  Signed s(kToy25, 24);
  ASSERT_EQ(s.Fault(s.signature), "");
  for (size_t bit = 0; bit < 8 * s.signature.size(); ++bit)
    s.ExpectFlipInvalid(bit);
}

TEST(Isopok, HeavySeededFlipsOnP434AreInvalid) {
  Signed s(kP434, 128);
  ASSERT_EQ(s.Fault(s.signature), "");
  Random random;
  const int flips = std::getenv("ISOSIGN_DEEP") ? 1000 : 30;
  for (int i = 0; i < flips; ++i)
    s.ExpectFlipInvalid(random() % (8 * s.signature.size()));
}

TEST(Isopok, AnyOtherLengthIsInvalid) {
  Signed s(kP434, 16);
  for (size_t size = kSignatureHeaderSize; size < s.signature.size() + 200;
       ++size) {
    if (size == s.signature.size()) continue;
    Bytes resized = s.signature;
    resized.resize(size);
    ASSERT_THAT(s.Fault(resized), HasSubstr("wrong length"));
  }
}

TEST(Isopok, BottomKernelsAboveTheOriginVerify) {
  Signed s(kP434, 32);
  size_t above = 0;
  for (const Response& response : s.Responses(Side::kBottom)) {
    above += LiesAlongQ(s.prime, 2, ReadBottom(s.prime, response).kernel);
  }
  EXPECT_GT(above, 0);
  EXPECT_EQ(s.Fault(s.signature), "");
}

TEST(Isopok, EveryOtherFormOfAResponseIsInvalid) {
  Signed s(kP434, 16);
  const Response response = s.Responses(Side::kBottom)[0];
  const isopok::Bottom bottom = ReadBottom(s.prime, response);
  const auto fault = [&](const isopok::Bottom& other) {
    return s.Fault(Overwritten(s.signature, response.offset,
                               EncodeBottom(s.prime, other)));
  };
  EXPECT_THAT(fault(InAnotherModel(s.prime, bottom)),
              HasSubstr("not canonical"));
  EXPECT_THAT(fault({{bottom.e2.re + s.prime.p, bottom.e2.im}, bottom.kernel}),
              HasSubstr("out of range"));
  EXPECT_THAT(
      fault({bottom.e2, {bottom.kernel.index + SubgroupCount(s.prime, 2)}}),
      HasSubstr("out of range"));
  EXPECT_THAT(
      s.Fault(Overwritten(
          s.signature, s.Responses(Side::kRight)[0].offset,
          EncodeSubgroup(s.prime, 3, {SubgroupCount(s.prime, 3)}).Expose())),
      HasSubstr("out of range"));
}

// A curve of the wrong order that is the least of its six models, so that only
// a check of its order can refuse it.
Element CanonicalOrdinaryCurve(const Prime& prime) {
  const Field field(prime, Portable(), 1);
  Inverter inverter;
  for (int k = 3;; ++k) {
    const Fp2 a = Fp2::Constant(field, k);
    if (k != 6 && IsEqual(Models(inverter, a).Canonical().a, a).AllVartime()) {
      return a.Values()[0];
    }
  }
}

TEST(Isopok, AHostileCurveInASignatureIsInvalidAndHarmsNoNeighbour) {
  Signed s(kP434, 16);
  const size_t offset = s.Responses(Side::kBottom)[0].offset;
  for (const Element& curve : {Element{2}, CanonicalOrdinaryCurve(s.prime)}) {
    batch::Engine engine(
        {.workers = 1, .batch_size = 64, .batch_wait = batch::Seconds(0.1)});
    Pending hostile(
        engine, s.key.verifier->Verify(
                    s.statement, Overwritten(s.signature, offset,
                                             Encode(s.prime, curve).Expose())));
    Pending honest(engine, s.key.verifier->Verify(s.statement, s.signature));
    EXPECT_THAT(Must(hostile.Wait()).reason(), HasSubstr("no torsion basis"));
    EXPECT_TRUE(Must(honest.Wait()).valid());
  }
}

TEST(Isopok, ASingularOrdinaryOrNonCanonicalKeyIsRefused) {
  Signed s(kP434, 8);
  ByteReader reader(ByteView(s.key.pair.public_key).subspan(kKeyHeaderSize));
  const Element a = *ReadElement(s.prime, reader);
  const auto load = [&](const Element& curve) {
    return s.engine.Run(s.scheme.LoadVerifier(
        s.scheme.WrapKey(Encode(s.prime, curve).Expose())));
  };
  constexpr auto kBadKey = absl::StatusCode::kInvalidArgument;
  for (const Element& curve :
       {Element{2}, Element{s.prime.p - 2}, CanonicalOrdinaryCurve(s.prime),
        Element{s.prime.p - a.re, s.prime.p - a.im}}) {
    EXPECT_THAT(load(curve), FailsWith(kBadKey, "not the canonical model"));
  }
  EXPECT_THAT(load({a.re + s.prime.p, a.im}),
              FailsWith(kBadKey, "not below p"));
  EXPECT_THAT(s.engine.Run(s.scheme.LoadSigner(
                  {TestKey(s.engine, s.scheme, 2).pair.private_key,
                   s.key.pair.public_key})),
              FailsWith(kBadKey, "does not belong"));
}

class HybridTest : public ::testing::Test {
 protected:
  static constexpr size_t kMiddle = kSignatureHeaderSize + 64;

  // The header and Ed25519 half of one signature, and the isopok half of
  // another.
  static Bytes Join(ByteView first, ByteView second) {
    Bytes joined = ToBytes(first.first(kMiddle));
    Append(joined, second.subspan(kMiddle));
    return joined;
  }

  const isopok::Scheme isopok_{13, kP434, 16};
  const std::unique_ptr<Algorithm> hybrid_ = MakeHybrid(15, isopok_);
  batch::Engine engine_;
  const TestKey key_{engine_, *hybrid_, 1};
  const Statement statement_ = key_.About("message", "context");
  const Bytes signature_ = key_.Sign(statement_);
};

TEST_F(HybridTest, NeedsBothHalves) {
  EXPECT_TRUE(key_.Verifies(statement_, signature_));
  EXPECT_FALSE(key_.Verifies(key_.About("message"), signature_));
  Bytes without_ed25519 = signature_;
  without_ed25519.erase(without_ed25519.begin() + kSignatureHeaderSize,
                        without_ed25519.begin() + kMiddle);
  EXPECT_FALSE(key_.Verifies(statement_, without_ed25519));
  for (const size_t size : {kMiddle, kMiddle - 1}) {
    EXPECT_FALSE(
        key_.Verifies(statement_, ToBytes(ByteView(signature_).first(size))));
  }
  EXPECT_FALSE(
      key_.Verifies(statement_, Overwritten(signature_, 2, Bytes(16))));

  const Bytes by_another_key =
      Overwritten(TestKey(engine_, *hybrid_, 2).Sign(statement_), 0,
                  ByteView(signature_).first(kSignatureHeaderSize));
  for (const Bytes& other :
       {key_.Sign(key_.About("massage", "context")), by_another_key}) {
    EXPECT_FALSE(key_.Verifies(statement_, Join(signature_, other)));
    EXPECT_FALSE(key_.Verifies(statement_, Join(other, signature_)));
  }
}

TEST_F(HybridTest, NeitherHalfVerifiesAloneForTheMessage) {
  const ByteView keys = ByteView(key_.pair.public_key).subspan(kKeyHeaderSize);
  const auto ed25519 =
      Must(engine_.Run(Ed25519().LoadVerifier(ToBytes(keys.first(44)))));
  const auto isopok =
      Must(engine_.Run(isopok_.LoadVerifier(ToBytes(keys.subspan(44)))));
  const Bytes signature = key_.Sign(key_.About("message"));
  const auto valid_halves = [&](ByteView message) {
    const auto check = [&](const Algorithm& algorithm, const Verifier& verifier,
                           ByteView half) {
      const Statement statement =
          Must(Statement::FromMessage(algorithm.info(), message, {}));
      return Must(engine_.Run(verifier.Verify(statement, ToBytes(half))))
          .valid();
    };
    return check(Ed25519(), *ed25519,
                 ByteView(signature).first(kMiddle).last(64)) +
           check(isopok_, *isopok, ByteView(signature).subspan(kMiddle));
  };
  const Bytes digest = Digest(DigestKind::kSha512, AsBytes("message"));
  EXPECT_EQ(valid_halves(AsBytes("message")), 0);
  EXPECT_EQ(valid_halves(digest), 0);

  Bytes bound = ToBytes("isopok-p434-ed25519");
  Append(bound, Xof("isopok-p434-ed25519", "binding")
                    .Add(key_.pair.public_key)
                    .Add(ByteView())
                    .Add(digest)
                    .Finish(64));
  EXPECT_EQ(valid_halves(bound), 2);
}

}  // namespace
}  // namespace isosign::testing
