#include "core/torsion/decompose.h"

#include "core/torsion/find_basis.h"
#include "core/torsion/logarithm.h"
#include "core/torsion/pairing.h"
#include "tests/torsion/torsion_testing.h"

namespace isosign::testing {
namespace {

// One random curve with its deterministic basis, which PARI knows as E and B.
class DecomposeTest : public TorsionTest {
 protected:
  DecomposeTest() {
    const Isogeny phi = RandomIsogenies(1);
    a_ = Evaluate(Coefficient(phi.codomain))[0];
    image_ = Evaluate(Basis::FromPoints(phi.images))[0];
    basis_ =
        Evaluate(FindBasisVartime(inverter_, A(FastField(1)), ell_).basis)[0];
  }

  Fp2 A(const Field& field) const { return Fp2::Broadcast(field, a_); }

  std::vector<Element> AskOnCurve(const std::string& script) const {
    return Ask("E = curve(" + Gp(a_) + "); B = basis(E, " + Gp(basis_) + R"();
        at = ((c) -> elladd(E, ellmul(E, B[1], c[1]), ellmul(E, B[2], c[2])));
        )" + script);
  }

  static std::string GpPoints(const std::vector<Coordinates>& points) {
    std::string text;
    for (const auto& [p, q] : points) text += ",[" + Gp(p) + "," + Gp(q) + "]";
    return "[" + text.substr(1) + "]";
  }

  // All but the identity where exhaustive. Otherwise random ones, and
  // those that lie on the lines of a Miller loop or have a low order.
  std::vector<Coordinates> Points() {
    std::vector<Coordinates> points;
    if (IsExhaustive()) {
      for (const Integer& p : AllBelow(order_)) {
        for (const Integer& q : AllBelow(order_)) points.push_back({p, q});
      }
      points.erase(points.begin());
      return points;
    }
    const Integer top = TimesPower(1, ell_, prime_.Exponent(ell_) - 1);
    points = {{1, 0},   {0, 1},   {order_ - 2, 0}, {0, 3},
              {top, 0}, {0, top}, {1, top},        {1, order_ - 1}};
    while (points.size() < 11) {
      points.push_back({random_.Below(order_), random_.Below(order_)});
    }
    return points;
  }

  // With a Z that is not 1.
  static Point Projective(const Field& field, const std::vector<Element>& xs) {
    const Fp2 z = Fp2::Broadcast(field, {5, 7});
    return {Fp2(field, xs) * z, z};
  }

  // Whether they are equal after multiplying one by `sign`.
  bool Match(const Integer& sign, const Coordinates& left,
             const Coordinates& right) const {
    const Coordinates scaled = scalars_.Multiply(sign, left);
    return scaled.p == right.p && scaled.q == right.q;
  }

  const Scalars& scalars_ = Scalars::Of(prime_, ell_);
  Inverter inverter_;
  Element a_;
  StoredBasis image_;
  StoredBasis basis_;
};

TEST_P(DecomposeTest, PairingsAgreeWithPari) {
  const std::vector<Coordinates> points = Points();
  // PARI's pairing is not reduced. The last value is y(P).
  const std::vector<Element> answers =
      AskOnCurve("foreach(" + GpPoints(points) + R"(, c,
        K = at(c); show(K[1]); show(K[2]);
        show(elltatepairing(E, B[1], K, n)^((p^2 - 1) / n)));
        show(B[1][2]))");
  ASSERT_EQ(answers.size(), 3 * points.size() + 1);
  std::vector<Element> parts[3];
  for (size_t k = 0; k + 1 < answers.size(); ++k) {
    parts[k % 3].push_back(answers[k]);
  }
  for (const Backend* backend : Backends()) {
    const Field field(prime_, *backend, points.size());
    const SignedPoint p = {Fp2::Broadcast(field, basis_.p),
                           Fp2::Broadcast(field, answers.back())};
    const SignedPoint k = {Fp2(field, parts[0]), Fp2(field, parts[1])};
    EXPECT_TRUE(ValuesOf(TatePairings(inverter_, A(field), ell_, p,
                                      {&k, 1})[0]) == parts[2])
        << backend->name;
  }
}

TEST_P(DecomposeTest, LogarithmsAgreeWithPari) {
  std::vector<Integer> ks = {0, 1, order_ - 1, order_ >> 1};
  while (ks.size() < 9) ks.push_back(random_.Below(order_));
  if (IsToy()) ks = AllBelow(order_);
  const std::vector<Element> powers =
      Ask("E = curve(6); B = basis(E, " +
          Gp(StoredStartBasis(FastField(1), ell_)) + R"();
          g = elltatepairing(E, B[1], B[2], n)^((p^2 - 1) / n);
          foreach()" +
          GpVector(ks) + ", k, show(g^k))");
  for (const Backend* backend : Backends()) {
    const Field field(prime_, *backend, ks.size());
    EXPECT_TRUE(std::ranges::equal(Logarithm(Fp2(field, powers), ell_), ks))
        << backend->name;
    EXPECT_LE(LogarithmTableSize(field, ell_), 640 << 10);
    for (const Integer& junk : Logarithm(Fp2::Constant(field, 3), ell_)) {
      ASSERT_TRUE(IsLess(junk, order_));
    }
  }
}

TEST_P(DecomposeTest, PointsAndKernelsGetTheirCoordinates) {
  const std::vector<Coordinates> points = Points();
  const std::vector<Element> xs =
      AskOnCurve("foreach(" + GpPoints(points) + ", c, show(at(c)[1]))");
  for (const Backend* backend : Backends()) {
    const Field field(prime_, *backend, points.size());
    const Basis basis = Basis::Broadcast(field, basis_);
    const Point point = Projective(field, xs);
    const auto found = DecomposePoint(inverter_, A(field), basis, ell_, point);
    const auto names = DecomposeKernel(inverter_, A(field), basis, ell_, point);
    for (size_t k = 0; k < points.size(); ++k) {
      ASSERT_TRUE(Match(1, found[k], points[k]) ||
                  Match(order_ - 1, found[k], points[k]))
          << backend->name << " " << k;
      // The points of lower order are the hostile neighbours of the others.
      if (scalars_.IsUnit(points[k].p) || scalars_.IsUnit(points[k].q)) {
        ASSERT_EQ(names[k].index, SubgroupOf(prime_, ell_, points[k]).index);
      }
    }
  }
}

TEST_P(DecomposeTest, TheIdentityHasZeroCoordinates) {
  const Field field = FastField(1);
  const Point identity = {Fp2::Constant(field, 1), Fp2::Constant(field, 0)};
  EXPECT_TRUE(
      Match(1, {0, 0},
            DecomposePoint(inverter_, A(field), Basis::Broadcast(field, basis_),
                           ell_, identity)[0]));
}

TEST_P(DecomposeTest, BasesGetTheirMatrices) {
  std::vector<Matrix> matrices = {{{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}};
  while (matrices.size() < (IsToy() ? 500 : 4)) {
    const std::vector<Integer> k = random_.ManyBelow(order_, 4);
    const Matrix matrix = {{k[0], k[1]}, {k[2], k[3]}};
    if (scalars_.IsUnit(scalars_.Determinant(matrix))) {
      matrices.push_back(matrix);
    }
  }
  std::string script;
  for (const auto& [p, q] : matrices) {
    script += "[c, d] = " + GpPoints({p, q}) +
              "; foreach([c, d, c - d], k, show(at(k)[1]));";
  }
  const std::vector<Element> xs = AskOnCurve(script);
  std::vector<StoredBasis> others;
  for (size_t k = 0; k < xs.size(); k += 3) {
    others.push_back({xs[k], xs[k + 1], xs[k + 2]});
  }
  for (const Backend* backend : Backends()) {
    const Field field(prime_, *backend, matrices.size());
    const SecretVector<Matrix> found =
        DecomposeBasis(inverter_, A(field), Basis::Broadcast(field, basis_),
                       ell_, Basis::Load(field, others));
    for (size_t k = 0; k < matrices.size(); ++k) {
      const auto matches = [&](const Integer& sign) {
        return Match(sign, found[k].p, matrices[k].p) &&
               Match(sign, found[k].q, matrices[k].q);
      };
      ASSERT_TRUE(matches(1) || matches(order_ - 1)) << backend->name;
    }
  }
}

TEST_P(DecomposeTest, ReverseDecompositionRecombinesInPari) {
  const Field field = FastField(1);
  const auto [p, q] = DecomposeImage(
      inverter_, A(field), Basis::Broadcast(field, basis_), ell_,
      Basis::Broadcast(field, image_), prime_.Order(other_ell_))[0];
  EXPECT_EQ(AskOnCurve("[c, d] = " + GpPoints({p, q}) +
                       "; foreach([c, d, c - d], k, show(at(k)[1]))"),
            (std::vector{image_.p, image_.q, image_.difference}));
}

INSTANTIATE_TEST_SUITE_P(Toy, DecomposeTest,
                         TorsionOf({&kToy9, &kToy25, &kToy31}), NameOf);
INSTANTIATE_TEST_SUITE_P(HeavyToy, DecomposeTest, TorsionOf({&kToy16}), NameOf);
INSTANTIATE_TEST_SUITE_P(Heavy, DecomposeTest, TorsionOf(RealPrimes()), NameOf);

}  // namespace
}  // namespace isosign::testing
