// The six mistakes of docs/specifications/isopok.md, each of which passes every
// round trip and leaks the key.

#include <cmath>
#include <map>
#include <set>

#include "core/curve/start.h"
#include "gtest/gtest.h"
#include "tests/schemes/isopok_testing.h"
#include "tests/support/jobs.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

using isopok::Side;

template <class Round>
Task<Round> RunStep(const batch::Step<Round>& step, Round round) {
  co_await step.Surely(round);
  co_return round;
}

bool Contains(ByteView bytes, ByteView part) {
  return !std::ranges::search(bytes, part).empty();
}

class IsopokSecrecy : public ::testing::Test {
 protected:
  isopok::SigningKey ExpandedKey() {
    ByteReader reader(key_.pair.private_key.Expose());
    return Must(engine_.Run(RunStep(
        scheme_.steps.expand_key, {.secret = *ReadScalar(prime_, 2, reader)})));
  }

  const Prime& prime_ = kP434;
  const isopok::Scheme scheme_{13, prime_, 64};
  batch::Engine engine_;
  const TestKey key_{engine_, scheme_, 1};
  const Statement statement_ = key_.About("message");
  const Bytes signature_ = key_.Sign(statement_);
};

// 1. Seeds, r2, r3 and commitments are all long random strings. If one came
// twice, under the same entropy, a square would have been opened twice.
TEST_F(IsopokSecrecy, ARepeatedRandomStateRepeatsNoSeed) {
  const TestKey other_key(engine_, scheme_, 2);
  std::set<Bytes> seen;
  for (const Bytes& signature :
       {signature_, key_.Sign(key_.About("massage")),
        key_.Sign(key_.About("message", "context")), other_key.Sign(statement_),
        key_.Sign(statement_, 1)}) {
    const size_t n = scheme_.seed_size();
    const auto expect_fresh = [&](ByteView part) {
      EXPECT_TRUE(seen.insert(ToBytes(part)).second) << Hex(part);
    };
    expect_fresh(ByteView(signature).subspan(kSignatureHeaderSize, 2 * n));
    for (const Response& left : ResponsesOf(scheme_, signature, Side::kLeft)) {
      expect_fresh(left.bytes.first(n));
    }
    for (const Response& bottom :
         ResponsesOf(scheme_, signature, Side::kBottom)) {
      expect_fresh(bottom.bytes.last(2 * n).first(n));
      expect_fresh(bottom.bytes.last(n));
    }
    for (const Response& right :
         ResponsesOf(scheme_, signature, Side::kRight)) {
      expect_fresh(right.bytes.last(3 * n).first(n));
    }
  }
}

// 1 and 5. A left response must hide r3, and the other two must hide the seed.
TEST_F(IsopokSecrecy, ASignatureOpensOneSideOfEachRound) {
  const Secret master =
      scheme_.MasterSeed(SeededEntropy(0), key_.pair.private_key, statement_);
  for (const Side side : {Side::kLeft, Side::kBottom, Side::kRight}) {
    for (const Response& response : ResponsesOf(scheme_, signature_, side)) {
      const isopok::RoundSecrets secrets =
          scheme_.SecretsOf(master, response.round);
      EXPECT_EQ(Contains(signature_, secrets.seed.Expose()),
                side == Side::kLeft);
      EXPECT_EQ(Contains(signature_, secrets.r3.Expose()), side != Side::kLeft);
    }
  }
}

// 2 and 3.
TEST_F(IsopokSecrecy, ABottomResponseDependsOnNoGeneratorOrModel) {
  const isopok::SigningKey key = ExpandedKey();
  Random random;
  for (int i = 0; i < 4; ++i) {
    const isopok::SquareRound square = Must(engine_.Run(RunStep(
        scheme_.steps.square,
        {&key, SampleSubgroup(prime_, 3, random.String(kSampleSize))})));
    const auto open = [&](const Fp2& a, const Point& kernel) {
      isopok::SquareRound changed = square;
      changed.e2 = a.Values()[0];
      changed.bottom_kernel = Evaluate(X(kernel))[0];
      return EncodeBottom(
          prime_,
          Must(engine_.Run(RunStep(scheme_.steps.open_bottom, {&changed})))
              .bottom);
    };
    const Field field(prime_, Portable(), 1);
    const Fp2 a = Fp2::Broadcast(field, square.e2);
    const Point kernel =
        Point::Affine(Fp2::Broadcast(field, square.bottom_kernel));
    Inverter inverter;
    const Model moved = Models(inverter, a).moved();
    const Bytes response = open(a, kernel);
    EXPECT_EQ(
        open(a, MultiplyByPower(Curve::WithCoefficient(a), kernel, 3, 1 + i)),
        response);
    EXPECT_EQ(open(-a, {-kernel.x, kernel.z}), response);
    EXPECT_EQ(open(moved.a, moved.Map(kernel)), response);
  }
}

// 3. PARI finds the six models as the roots of j(A) = j.
TEST_F(IsopokSecrecy, EveryCurveSentIsTheLeastOfItsSixModels) {
  ByteReader reader(ByteView(key_.pair.public_key).subspan(kKeyHeaderSize));
  std::vector<Element> curves = {*ReadElement(prime_, reader)};
  for (const Response& response :
       ResponsesOf(scheme_, signature_, Side::kBottom)) {
    if (curves.size() < 8) curves.push_back(ReadBottom(prime_, response).e2);
  }
  EXPECT_EQ(AskOracle(prime_, "foreach(" + GpVector(curves) + R"(, A,
      models = polrootsmod(256 * ('x^2 - 3)^3 - curve(A).j * ('x^2 - 4));
      if(#models != 6, error("not six models"));
      least = vecsort([parts(B) | B <- models], lex)[1];
      show(F(least[1], least[2]))))"),
            curves);
}

// 4.
TEST(IsopokToySecrecy, HeavyLeftAndRightResponsesAreUniformOverAllSubgroups) {
  const Prime& prime = kToy16;
  const isopok::Scheme scheme(13, prime, 128);
  batch::Engine engine({.backend = &Portable()});
  const TestKey key(engine, scheme, 1);
  const size_t subgroups = SubgroupCount(prime, 3).word[0];
  std::vector<double> left(subgroups), right(subgroups);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Bytes signature = key.Sign(key.About("message"), seed);
    const ByteView salt =
        ByteView(signature).subspan(kSignatureHeaderSize, scheme.hash_size());
    for (const Response& r : ResponsesOf(scheme, signature, Side::kLeft)) {
      ++left.at(
          scheme.Expand(salt, r.round, r.bytes.first(16)).psi.index.word[0]);
    }
    for (const Response& r : ResponsesOf(scheme, signature, Side::kRight)) {
      ByteReader reader(r.bytes);
      ++right.at(ReadSubgroup(prime, 3, reader)->index.word[0]);
    }
  }
  for (const std::vector<double>& counts : {left, right}) {
    double mean = 0, chi_squared = 0;
    for (const double count : counts) mean += count / subgroups;
    for (const double count : counts)
      chi_squared += (count - mean) * (count - mean) / mean;
    EXPECT_GT(std::ranges::min(counts), 0);
    EXPECT_NEAR(chi_squared, subgroups - 1, 4 * std::sqrt(2.0 * subgroups));
  }
}

// 5. With seeds of one byte, collisions show what is a function of what.
TEST(IsopokToySecrecy, TheSeedDoesNotFixR3AndR2DoesNotFixTheSeed) {
  const isopok::Scheme scheme(13, kToy16, 8);
  const Bytes salt(2);
  std::map<uint8_t, std::set<uint8_t>> r3_by_seed, seeds_by_r2;
  for (uint64_t i = 0; i < 4000; ++i) {
    const auto [seed, r3] = scheme.SecretsOf(SeededEntropy(i), 0);
    r3_by_seed[seed.Expose()[0]].insert(r3.Expose()[0]);
    seeds_by_r2[scheme.Expand(salt, 0, seed.Expose()).r2.Expose()[0]].insert(
        seed.Expose()[0]);
  }
  ASSERT_EQ(r3_by_seed.size(), 256);
  for (const auto& [seed, r3s] : r3_by_seed) EXPECT_GT(r3s.size(), 1);
  // A random function of a byte reaches 162 values; one with an inverse, 256.
  EXPECT_NEAR(seeds_by_r2.size(), 162, 25);
}

// 6.
TEST_F(IsopokSecrecy, NothingSentHoldsAnImageOfTheBasis) {
  const isopok::SigningKey key = ExpandedKey();
  EXPECT_EQ(key_.pair.public_key,
            scheme_.WrapKey(Encode(prime_, key.e1).Expose()));

  // A right response is the subgroup alone, whichever generator the matrix
  // gave.
  const Scalars& scalars = Scalars::Of(prime_, 3);
  const Secret master =
      scheme_.MasterSeed(SeededEntropy(0), key_.pair.private_key, statement_);
  for (const Response& right : ResponsesOf(scheme_, signature_, Side::kRight)) {
    const Subgroup psi =
        scheme_
            .Expand(scheme_.Salt(master), right.round,
                    scheme_.SecretsOf(master, right.round).seed.Expose())
            .psi;
    const Coordinates image =
        scalars.Apply(key.phi, CoordinatesOf(prime_, 3, psi));
    const Secret name = EncodeSubgroup(
        prime_, 3, SubgroupOf(prime_, 3, scalars.Multiply(5, image)));
    EXPECT_EQ(ToBytes(right.bytes.first(name.size())), ToBytes(name.Expose()));
    EXPECT_EQ(right.bytes.size(), name.size() + 3 * scheme_.seed_size());
  }
  for (const Integer& entry :
       {key.phi.p.p, key.phi.p.q, key.phi.q.p, key.phi.q.q}) {
    EXPECT_FALSE(Contains(signature_,
                          EncodeScalar(prime_, 3, entry).Expose().first(16)));
  }
}

}  // namespace
}  // namespace isosign::testing
