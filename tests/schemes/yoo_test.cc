#include "core/schemes/yoo/yoo.h"

#include <algorithm>

#include "core/curve/start.h"
#include "core/schemes/envelope.h"
#include "core/schemes/registry.h"
#include "core/torsion/subgroup.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/schemes/slow_curve.h"
#include "tests/support/backends.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"
#include "tests/torsion/torsion_testing.h"

namespace isosign::testing {
namespace {

using ::testing::HasSubstr;

constexpr size_t kHashSize = 32;

// A signature under a fixed key, with the means to take it apart.
class Signed {
 public:
  Signed(const Prime& prime, size_t rounds, YooForm form)
      : prime(prime),
        rounds(rounds),
        compressed(form == YooForm::kCompressed),
        yoo(MakeYoo(compressed ? 5 : 1, prime, rounds, form)),
        engine({.backend = &Fastest(prime)}),
        key(engine, *yoo, 1),
        statement(key.About("message", "context")),
        signature(key.Sign(statement)) {}

  // Why the bytes are invalid; empty if they are valid.
  std::string Fault(const Bytes& bytes) {
    return Must(engine.Run(key.verifier->Verify(statement, bytes))).reason();
  }

  bool OpensBottom(size_t round) const {
    const ByteView bits = ByteView(signature).subspan(kSignatureHeaderSize);
    return BitAt(bits, round) != BitAt(bits, rounds + round);
  }
  size_t ResponseAt(size_t round) const {
    const size_t bottom = prime.fp2_size() + KernelField(0).size();
    size_t offset = kSignatureHeaderSize + rounds / 4;
    for (size_t i = 0; i < round; ++i) {
      offset += kHashSize + (OpensBottom(i) ? bottom : ScalarSize(prime, 2));
    }
    return offset;
  }
  size_t FirstResponse(bool bottom) const {
    size_t round = 0;
    while (OpensBottom(round) != bottom) ++round;
    return ResponseAt(round);
  }

  // The index of a subgroup, or an x-coordinate in Fp.
  Secret KernelField(const Integer& value) const {
    return compressed ? EncodeSubgroup(prime, 3, {value})
                      : Encode(prime, Element{value});
  }

  Bytes WithBottom(const Element& a, const Element& kernel) const {
    return WithBottom(a, Encode(prime, kernel));
  }
  Bytes WithBottom(const Element& a, const Secret& kernel) const {
    Secret response = Encode(prime, a);
    response.Append(kernel.Expose());
    Bytes bytes = signature;
    std::ranges::copy(response.Expose(), bytes.begin() + FirstResponse(true));
    return bytes;
  }

  const Prime& prime;
  const size_t rounds;
  const bool compressed;
  const std::unique_ptr<Algorithm> yoo;
  batch::Engine engine;
  const TestKey key;
  const Statement statement;
  const Bytes signature;
};

class Yoo : public ::testing::TestWithParam<YooForm> {};

INSTANTIATE_TEST_SUITE_P(
    , Yoo, ::testing::Values(YooForm::kPlain, YooForm::kCompressed),
    [](const auto& form) { return form.index == 0 ? "Plain" : "Compressed"; });

TEST_P(Yoo, HeavyTheRegisteredSchemeSignsWithAllItsRounds) {
  Signed s(kP751, 256, GetParam());
  const Algorithm& yoo =
      *Must(FindAlgorithm(s.compressed ? "yoo-p751-compressed" : "yoo-p751"));
  EXPECT_EQ(yoo.info().security, Security::kBroken);
  const auto verifier =
      Must(s.engine.Run(yoo.LoadVerifier(s.key.pair.public_key)));
  EXPECT_TRUE(
      Must(s.engine.Run(verifier->Verify(s.statement, s.signature))).valid());
  EXPECT_EQ(s.signature.size(), s.ResponseAt(256));
  // The longest signature opens every bottom, and the average one half of them.
  const size_t shortest =
      kSignatureHeaderSize + 64 + 256 * (kHashSize + ScalarSize(kP751, 2));
  EXPECT_EQ((shortest + yoo.info().max_signature_size) / 2,
            s.compressed ? 44'498 : 62'418);
  // Signatures that users hold must keep verifying.
  EXPECT_EQ(
      Hex(Digest(DigestKind::kSha256, s.signature)),
      s.compressed
          ? "1c42a9726d336d094edbf47e224268cc6d319d69bba9d23a6b060f57ac9f0476"
          : "5ee1b2626c6116b08b093f903cd7891add82279626bbc7630b9d9fdb3ae0c7f5");
}

// Whichever side a round opens, it must be a side of the true square.
TEST_P(Yoo, ResponsesAgreeWithPari) {
  Signed s(kToy25, 32, GetParam());
  ByteReader key_reader(s.key.pair.private_key.Expose());
  const Field field(s.prime, Portable(), 1);
  std::string bottoms;
  std::vector<Element> expected;
  const Secret seed = Xof(s.yoo->info().name, "seed")
                          .Add(SeededEntropy(0))
                          .Add(s.key.pair.private_key)
                          .Add(s.statement.context())
                          .Add(s.statement.data())
                          .FinishSecret(64);
  for (size_t i = 0; i < s.rounds; ++i) {
    const Integer r =
        Integer::FromBytes(
            Xof(s.yoo->info().name, "round").Add(seed).AddNumber(i).Finish(2))
            .LowBits(13);
    ByteReader reader(ByteView(s.signature).subspan(s.ResponseAt(i)));
    if (!s.OpensBottom(i)) {
      EXPECT_EQ(ReadScalar(s.prime, 2, reader), r);
      continue;
    }
    bottoms += "check(" + Gp(r) + "," + Gp(*ReadElement(s.prime, reader));
    bottoms += "," +
               (s.compressed ? Gp(ReadSubgroup(s.prime, 3, reader)->index)
                             : Gp(*ReadElement(s.prime, reader))) +
               ");";
    expected.push_back({1});
  }
  ASSERT_GT(expected.size(), 8);
  const std::string square =
      "E = curve(6); B = basis(E," + Gp(StoredStartBasis(field, 2)) +
      "); S = combine(E, basis(E," + Gp(StoredStartBasis(field, 3)) + ")," +
      Gp(*ReadScalar(s.prime, 3, key_reader)) + ");";
  const char* plain = R"(
      opens = ((W, K, A, x) -> weberOf(W, K[1]) == weberOf(curve(A), x));)";
  // The subgroup that the index names must hold the image of S.
  const char* compressed = R"(
      opens = ((W, K, A, s) -> my(C = curve(A), D = elligator(A), n = 3^7);
        my(G = if(s < n, combine(C, D, s), combine(C, Vecrev(D), 3 * (s - n))));
        sum(k = 1, n - 1,
            weberOf(C, ellmul(C, G, k)[1]) == weberOf(W, K[1])) == 2);)";
  EXPECT_EQ(AskOracle(s.prime, kBasisRules + square +
                                   (s.compressed ? compressed : plain) + R"(
      check = ((r, A, x) -> my(w = walk(E, combine(E, B, r), 2, 13, [S]));
        show(w[1].j == curve(A).j && opens(w[1], w[2][1], A, x)));)" +
                                   bottoms),
            expected);
}

TEST_P(Yoo, TheBytesAreTheSameOnEveryBackendModeSizeAndNeighbour) {
  Signed s(kP434, 16, GetParam());
  const TestKey neighbour(s.engine, *s.yoo, 2);
  const auto sign = [&](batch::EngineOptions options) {
    batch::Engine engine(std::move(options));
    Pending other(engine,
                  neighbour.signer->Sign(s.statement, SeededEntropy(1)));
    return Must(engine.Run(s.key.signer->Sign(s.statement, SeededEntropy(0))));
  };
  // These batches wait for both requests, so they are sure to be mixed.
  for (const Backend* backend : BackendsFor(s.prime)) {
    EXPECT_EQ(sign({.backend = backend,
                    .workers = 1,
                    .batch_size = 32,
                    .batch_wait = batch::Seconds(600)}),
              s.signature)
        << backend->name;
  }
  for (const auto mode : {batch::Batching::kShared, batch::Batching::kRequest,
                          batch::Batching::kOff}) {
    for (const size_t size : {1, 3, 8, 13}) {
      EXPECT_EQ(sign({.batching = mode, .batch_size = size}), s.signature)
          << size;
    }
  }
}

TEST_P(Yoo, AnotherMessageContextOrKeyIsInvalid) {
  Signed s(kP434, 64, GetParam());
  EXPECT_EQ(s.Fault(s.signature), "");
  for (const Statement& other :
       {s.key.About("messagf", "context"), s.key.About("message", "contexu"),
        s.key.About("message")}) {
    EXPECT_THAT(
        Must(s.engine.Run(s.key.verifier->Verify(other, s.signature))).reason(),
        HasSubstr("does not match"));
  }

  const TestKey other(s.engine, *s.yoo, 2);
  const auto fault = [&](const Bytes& bytes) {
    return Must(s.engine.Run(other.verifier->Verify(s.statement, bytes)))
        .reason();
  };
  EXPECT_THAT(fault(s.signature), HasSubstr("names another key"));
  Bytes renamed = s.signature;
  std::copy_n(Fingerprint(other.pair.public_key).begin(), kKeyHintSize,
              renamed.begin() + kKeyHeaderSize);
  EXPECT_THAT(fault(renamed), HasSubstr("does not match"));
}

// Three times the key's points give the same kernels, so every walk agrees, and
// only the challenge can tell the two keys apart.
TEST_P(Yoo, AKeyWithScaledPointsIsAnotherKey) {
  Signed s(kToy25, 32, GetParam());
  ByteReader reader(ByteView(s.key.pair.public_key).subspan(kKeyHeaderSize));
  const Basis basis = Basis::Broadcast(Field(s.prime, Portable(), 1),
                                       *ReadBasis(s.prime, reader));
  const Curve curve = Curve::WithCoefficient(CoefficientThrough(basis));
  Bytes key = s.key.pair.public_key;
  key.resize(kKeyHeaderSize);
  for (const Point& point : basis.Points()) {
    const Element x = Evaluate(X(MultiplyByPower(curve, point, 3, 1)))[0];
    Append(key, Encode(s.prime, x).Expose());
  }
  Bytes renamed = s.signature;
  std::copy_n(Fingerprint(key).begin(), kKeyHintSize,
              renamed.begin() + kKeyHeaderSize);
  const auto verifier = Must(s.engine.Run(s.yoo->LoadVerifier(key)));
  EXPECT_THAT(
      Must(s.engine.Run(verifier->Verify(s.statement, renamed))).reason(),
      HasSubstr("does not match"));
}

TEST_P(Yoo, AChangeToAnyByteIsInvalid) {
  Signed s(kToy25, 32, GetParam());
  Random random;
  for (size_t i = 0; i < s.signature.size(); ++i) {
    Bytes changed = s.signature;
    changed[i] ^= 1 << random() % 8;
    ASSERT_NE(s.Fault(changed), "") << i;
  }
}

TEST_P(Yoo, EveryOtherLengthAndGarbageIsInvalid) {
  Signed s(kToy25, 32, GetParam());
  for (size_t size = 0; size < s.signature.size() + 40; ++size) {
    if (size == s.signature.size()) continue;
    Bytes resized = s.signature;
    resized.resize(size);
    ASSERT_THAT(s.Fault(resized),
                HasSubstr(size < kSignatureHeaderSize
                              ? "not a signature of " + s.yoo->info().name
                              : "wrong length"));
  }
  Bytes garbage = Random().String(s.signature.size());
  EXPECT_NE(s.Fault(garbage), "");
  std::copy_n(s.signature.begin(), s.ResponseAt(0), garbage.begin());
  EXPECT_NE(s.Fault(garbage), "");
}

TEST_P(Yoo, NumbersOutOfRangeAreInvalid) {
  Signed s(kToy25, 32, GetParam());
  Bytes wide_scalar = s.signature;
  wide_scalar[s.FirstResponse(false) + 1] |= 1 << (13 - 8);
  EXPECT_THAT(s.Fault(wide_scalar), HasSubstr("out of range"));
  EXPECT_THAT(s.Fault(s.WithBottom({s.prime.p}, s.KernelField(1))),
              HasSubstr("out of range"));
  const Integer bound = s.compressed ? SubgroupCount(s.prime, 3) : s.prime.p;
  EXPECT_THAT(s.Fault(s.WithBottom({6}, s.KernelField(bound))),
              HasSubstr("out of range"));
  if (!s.compressed) {
    EXPECT_THAT(s.Fault(s.WithBottom({6}, Element{0, s.prime.p})),
                HasSubstr("out of range"));
  }
}

// Among all values of the field are the other generators of the same subgroup,
// however they might be written.
TEST(CompressedYoo, NoOtherValueNamesTheSubgroup) {
  Signed s(kToy16, 32, YooForm::kCompressed);
  ByteReader reader(ByteView(s.signature).subspan(s.FirstResponse(true)));
  const Element a = *ReadElement(s.prime, reader);
  const Integer honest = ReadSubgroup(s.prime, 3, reader)->index;
  for (const Integer& index : AllBelow(SubgroupCount(s.prime, 3) * 3)) {
    ASSERT_EQ(s.Fault(s.WithBottom(a, s.KernelField(index))).empty(),
              index == honest)
        << Gp(index);
  }
}

TEST(CompressedYoo, AHostileCurveIsNamed) {
  Signed s(kP434, 16, YooForm::kCompressed);
  const Element ordinary = Random().InField(s.prime);
  for (const Element& a : {Element{2}, Element{s.prime.p - 2}, ordinary}) {
    EXPECT_THAT(s.Fault(s.WithBottom(a, s.KernelField(1))),
                HasSubstr("singular or not supersingular"));
  }
  for (const Element& a : {Element{0}, Element{6}}) {
    EXPECT_THAT(s.Fault(s.WithBottom(a, s.KernelField(1))),
                HasSubstr("does not match"));
  }
}

TEST(CompressedYoo, CurvesChosenForASlowSearchAreCutShort) {
  Signed s(kP434, 64, YooForm::kCompressed);
  Bytes bottom = ToBytes(Encode(s.prime, SlowCurve(s.prime, 3)).Expose());
  bottom.resize(bottom.size() + SubgroupSize(s.prime, 3) + kHashSize);
  Bytes signature = ToBytes(ByteView(s.signature).first(kSignatureHeaderSize));
  Append(signature, Bytes(8, 0xff));
  Append(signature, Bytes(8));
  for (int i = 0; i < 64; ++i) Append(signature, bottom);
  EXPECT_THAT(s.Fault(signature), HasSubstr("exceeded its limit"));
}

// A batch inverts a few times, and once more for each pass of the search.
TEST(CompressedYoo, RoundsShareTheirInversions) {
  Signed s(kP434, 64, YooForm::kCompressed);
  uint64_t inversions = 0, elements = 0;
  batch::Engine engine({
      .workers = 1,
      .batch_size = 64,
      .on_batch =
          [&](const auto& report) {
            inversions += report.inversions;
            elements += report.inverted_elements;
          },
  });
  Must(engine.Run(s.key.signer->Sign(s.statement, SeededEntropy(0))));
  EXPECT_GT(elements, 64 * 14);
  EXPECT_LT(inversions, 20);
}

TEST(PlainYoo, AKernelOfTheWrongOrderIsInvalid) {
  Signed s(kP434, 16, YooForm::kPlain);
  const Field field(s.prime, Portable(), 1);
  const Point p = StartBasis(field, 3).p;
  const Element low =
      Evaluate(X(MultiplyByPower(StartCurve(field), p, 3, 1)))[0];
  EXPECT_THAT(s.Fault(s.WithBottom({6}, Evaluate(X(p))[0])),
              HasSubstr("does not match"));
  EXPECT_THAT(s.Fault(s.WithBottom({6}, low)), HasSubstr("right order"));
  EXPECT_THAT(s.Fault(s.WithBottom({6}, StoredStartBasis(field, 2).p)),
              HasSubstr("right order"));
}

// A = 2 makes the denominator of j zero, and has no basis.
TEST_P(Yoo, ACraftedZeroDenominatorFailsNoNeighbour) {
  Signed s(kP434, 16, GetParam());
  std::vector<size_t> requests;
  batch::Engine engine({
      .workers = 1,
      .batch_size = 64,
      .batch_wait = batch::Seconds(0.5),
      .on_batch =
          [&](const auto& report) { requests.push_back(report.requests); },
  });
  Pending crafted(
      engine,
      s.key.verifier->Verify(s.statement, s.WithBottom({2}, s.KernelField(0))));
  Pending honest(engine, s.key.verifier->Verify(s.statement, s.signature));
  EXPECT_FALSE(Must(crafted.Wait()).valid());
  EXPECT_TRUE(Must(honest.Wait()).valid());
  // Each of the two steps has one batch, so the crafted round was beside honest
  // ones. If it was in the first batch, its job has left before the second.
  EXPECT_THAT(requests, ::testing::ElementsAre(2, ::testing::AnyOf(1, 2)));
}

TEST_P(Yoo, RepeatedEntropyGivesUnrelatedRoundsForAnotherMessage) {
  Signed s(kP434, 16, GetParam());
  const Bytes other = s.key.Sign(s.key.About("other"));
  for (size_t i = 0; i < s.rounds; ++i) {
    const auto response = ByteView(s.signature).subspan(s.ResponseAt(i), 16);
    EXPECT_TRUE(std::ranges::search(other, response).empty()) << i;
  }
}

TEST_P(Yoo, MalformedKeysAreErrors) {
  Signed s(kP434, 16, GetParam());
  const auto error = [&](const Bytes& key) {
    return s.engine.Run(s.yoo->LoadVerifier(key)).status().ToString();
  };
  Bytes key = s.key.pair.public_key;
  key[5] ^= 1;
  EXPECT_THAT(error(key), HasSubstr("no basis of the 2-power torsion"));
  key.back() = 0xff;
  EXPECT_THAT(error(key), HasSubstr("not below p"));
  key.pop_back();
  EXPECT_THAT(error(key), HasSubstr("331 bytes, not 332"));
  const TestKey other(s.engine, *s.yoo, 2);
  EXPECT_THAT(s.engine.Run(s.yoo->LoadSigner(
                  {other.pair.private_key, s.key.pair.public_key})),
              FailsWith(absl::StatusCode::kInvalidArgument, "does not belong"));
  EXPECT_TRUE(absl::IsInvalidArgument(
      s.engine.Run(s.yoo->LoadSigner({Secret(3), s.key.pair.public_key}))
          .status()));
}

}  // namespace
}  // namespace isosign::testing
