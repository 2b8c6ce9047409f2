// The conventions on which SQIsign's bytes depend, against PARI.

#include "absl/strings/str_cat.h"
#include "core/curve/ladder.h"
#include "core/field/roots.h"
#include "core/schemes/sqisign/greatest_model.h"
#include "core/schemes/sqisign/hinted_basis.h"
#include "tests/sqisign/sqisign_testing.h"

namespace isosign::testing {
namespace {

using sqisign::Hint;

// The manual's square root, hint and hinted basis, on points with both
// coordinates. Its quadratic is here the one with the roots x(R ± S).
constexpr char kConventions[] = R"(
  root = (z -> my([a, b] = Mod(parts(z), p),
                  d = if(b, (a^2 + b^2)^((p + 1) / 4), a), t = 2 * (a + d),
                  u = t^((p - 3) / 4), r = lift((a + d) * u), s = lift(b * u));
    if(4 * r^2 == t, F(r, s), F(s, -r)));
  hintedX = ((A, h) -> if(issquare(A), -A / (1 + h * i), h * A));
  hintOf = (E -> my(A = E.a2, h = 1);
    while((issquare(A) && kronecker(1 + h^2, p) == 1) ||
          !ellordinate(E, hintedX(A, h)), h++);
    h);
  hintedBasis = ((E, n) -> my(x = hintedX(E.a2, hintOf(E)),
      [R, S] = [ellmul(E, point(E, t), (p + 1) / 2^n) | t <- [x, -x - E.a2]],
      sum = elladd(E, R, S), difference = ellsub(E, R, S),
      w = R[1] - S[1], scale = (w^p * w)^2, half = (sum[1] - difference[1]) / 2);
    if(root((half * scale)^2) == half * scale,
      [R, difference, S], [R, sum, S]));
)";

constexpr size_t kCurves = 6;

using ConventionsTest = LevelTest;

TEST_P(ConventionsTest, TheSquareRootIsTheManuals) {
  Random random;
  std::vector<Element> values = {{0}, {4}, {prime_.p - 4}, {0, 1}};
  for (int i = 0; i < 8; ++i) values.push_back(random.InField(prime_));
  const std::vector<Element> expected =
      AskOracle(prime_, absl::StrCat(kConventions, "foreach(", GpVector(values),
                                     ", z, show(root(z)))"));
  for (const Backend* backend : BackendsFor(prime_)) {
    const Fp2 column(Field(prime_, *backend, values.size()), values);
    EXPECT_EQ(ValuesOf(SquareRootWithSign(column, RootSign::kMinusI)),
              expected);
  }
}

TEST_P(ConventionsTest, TheImaginaryPartDecidesTheOrder) {
  const Field field(prime_, Portable(), 4);
  const Fp2 left(field, std::vector<Element>{{9, 1}, {1, 9}, {1, 5}, {1, 5}});
  const Fp2 right(field, std::vector<Element>{{1, 9}, {9, 1}, {2, 5}, {1, 5}});
  EXPECT_EQ(BitsOf(sqisign::ComesBefore(left, right), 4),
            (std::vector{true, false, true, false}));
}

TEST_P(ConventionsTest, HeavyHintsAndTheirBasesAgreeWithPari) {
  const int bits = parameters_.response_torsion();
  const std::vector<Element> asked = AskOracle(
      prime_, absl::StrCat(kConventions, "n = ", bits, "; for(k = 1, ", kCurves,
                           R"(, my(E, B);
        until(issquare(E.a2) == k % 2, E = randomCurve());
        B = hintedBasis(E, n);
        if(ellorder(E, B[1], 2^n) != 2^n || ellorder(E, B[2], 2^n) != 2^n,
           error("no basis"));
        show(E.a2); showInteger(2 * hintOf(E) + k % 2);
        foreach(B, P, show(P[1]))))"));
  ASSERT_EQ(asked.size(), 5 * kCurves);
  std::vector<Element> expected[5];
  for (size_t i = 0; i < asked.size(); ++i) expected[i % 5].push_back(asked[i]);

  for (const Backend* backend : BackendsFor(prime_)) {
    SCOPED_TRACE(backend->name);
    const Fp2 a(Field(prime_, *backend, kCurves), expected[0]);
    const std::vector<Hint> hints = sqisign::FindHintsVartime(a);
    for (size_t i = 0; i < kCurves; ++i) {
      EXPECT_EQ(Element{hints[i].ToByte()}, expected[1][i]);
    }
    const Basis basis = sqisign::HintedBasis(a, hints, bits);
    EXPECT_EQ(Evaluate(X(basis.p)), expected[2]);
    EXPECT_EQ(Evaluate(X(basis.q)), expected[3]);
    EXPECT_EQ(Evaluate(X(basis.difference)), expected[4]);
  }
}

TEST_P(ConventionsTest, HeavyTheChallengesCurveAgreesWithPari) {
  const int bits = parameters_.challenge_bits;
  const Integer challenge = Random().Below(Integer(1) << bits);
  const std::vector<Element> asked = AskOracle(
      prime_,
      absl::StrCat(kConventions, "n = ", bits, "; c = ", Gp(challenge), R"(;
        E = randomCurve(); B = hintedBasis(E, n + 2);
        K = combine(E, basis(E, B[1][1], B[2][1], B[3][1]), c);
        show(E.a2); show(K[1]);
        show(greatestModel(walk(E, ellmul(E, K, 4), 2, n)[1])))"));
  for (const Backend* backend : BackendsFor(prime_)) {
    SCOPED_TRACE(backend->name);
    const Fp2 a = Fp2::Broadcast(Field(prime_, *backend, 1), asked.at(0));
    const Basis basis = sqisign::HintedBasis(a, sqisign::FindHintsVartime(a),
                                             parameters_.key_torsion());
    const Point kernel = Ladder(a, basis, {&challenge, 1}, bits);
    EXPECT_EQ(Evaluate(X(kernel))[0], asked.at(1));
    Inverter inverter;
    const auto curve = sqisign::WalkChallenge(inverter, a, kernel, bits);
    EXPECT_TRUE((curve.has_kernel & curve.has_model).AllVartime());
    EXPECT_EQ(ValuesOf(curve.a)[0], asked.at(2));
  }
}

TEST_P(ConventionsTest, DAndTheCofactorAreTheNextPrimes) {
  EXPECT_EQ(
      AskOracle(prime_,
                absl::StrCat("foreach([p << ", 2 * parameters_.challenge_bits,
                             ", 2^", parameters_.cofactor_bits,
                             "], n, showInteger(nextprime(n) - n))")),
      (std::vector<Element>{
          {static_cast<uint64_t>(parameters_.random_norm_offset)},
          {static_cast<uint64_t>(parameters_.cofactor_offset)}}));
}

INSTANTIATE_TEST_SUITE_P(All, ConventionsTest, AllLevels(),
                         ::testing::PrintToStringParamName());

TEST(NormalMatrix, IsTheLesserOfAMatrixAndItsNegative) {
  constexpr int kBits = 3;
  for (uint64_t rows = 0; rows < 1 << 4 * kBits; ++rows) {
    // The entries as the digits of one number, with the first on top.
    const auto matrix_of = [](uint64_t n) {
      return Matrix{{n >> 9, n >> 3 & 7}, {n >> 6 & 7, n & 7}};
    };
    uint64_t negated = 0;
    for (int at = 0; at < 4 * kBits; at += kBits) {
      negated |= ((0 - (rows >> at)) & 7) << at;
    }
    ASSERT_EQ(sqisign::IsNormal(matrix_of(rows), kBits), rows <= negated);
    const auto bytes = [](const Matrix& matrix) {
      return ToBytes(sqisign::EncodeMatrix(matrix, 1).Expose());
    };
    ASSERT_EQ(bytes(sqisign::Normalize(matrix_of(rows), kBits)),
              bytes(matrix_of(std::min(rows, negated))));
  }
}

}  // namespace
}  // namespace isosign::testing
