// Ideals, their reductions and the norm equation, against PARI's lattices.

#include "core/quaternion/ideal.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/quaternion/norm_equation.h"
#include "core/quaternion/product_lattice.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"

namespace isosign::testing {
namespace {

using quaternion::Divisor;
using quaternion::Ideal;
using quaternion::InertIdeal;
using quaternion::Int;
using quaternion::Quaternion;
using ::testing::IsEmpty;

std::string Text(const Int& value) {
  const Int size = Abs(value);
  std::string text = IsNegative(value) ? "-0x" : "0x";
  for (int i = size.words() - 1; i >= 0; --i) {
    absl::StrAppendFormat(&text, "%016x", size.Word(i));
  }
  return "(" + text + ")";
}

std::string Text(const Quaternion& a) {
  return absl::StrCat("([", Text(a.u.re), ",", Text(a.u.im), ",", Text(a.v.re),
                      ",", Text(a.v.im), "]~ / 2)");
}

std::string Text(const InertIdeal& ideal) {
  return absl::StrCat("inert(", Text(ideal.norm), ",", Text(ideal.rho.re), ",",
                      Text(ideal.rho.im), ")");
}

std::string Text(const Ideal& ideal) {
  return absl::StrCat("span(", Text(ideal.v), ",", Text(ideal.w), ")");
}

class IdealTest : public ::testing::TestWithParam<const Prime*> {
 protected:
  template <class... Pieces>
  std::vector<Element> Ask(const Pieces&... script) const {
    return AskOracle(
        prime_,
        absl::StrCat("read(\"" ISOSIGN_QUATERNION_ORACLE "\"); ", script...));
  }

  // Inert ideals whose norms are primes of this many bits.
  std::vector<InertIdeal> RandomIdeals(int bits, int count) const {
    const std::vector<Element> v =
        Ask("for(k = 1, ", count, ", showRandomIdeal(", bits, "))");
    std::vector<InertIdeal> ideals;
    for (size_t i = 0; i < v.size(); i += 3) {
      ideals.push_back({Int::FromInteger(v[i].re, bits),
                        {Int::FromInteger(v[i + 1].re, bits + 1),
                         Int::FromInteger(v[i + 2].re, bits + 1)}});
    }
    EXPECT_EQ(ideals.size(), count);
    return ideals;
  }

  std::optional<Ideal> Reduced(const InertIdeal& inert) const {
    return Reduce(algebra_,
                  Ideal::FromInert(algebra_, inert, inert.norm.bits()), "steps",
                  limits_);
  }

  // Ideals of common classes, and of one as lopsided as the limits allow.
  std::vector<InertIdeal> CommonAndLopsided() const {
    std::vector<InertIdeal> ideals = RandomIdeals(root_bits_ + 100, 3);
    ideals.push_back(
        RandomIdeals(root_bits_ - quaternion::kSkewBits + 1, 1).front());
    return ideals;
  }

  const Prime& prime_ = *GetParam();
  const quaternion::Algebra algebra_{prime_};
  const int root_bits_ = algebra_.root_bits();
  const integer::Limits limits_;
};

TEST_P(IdealTest, ReductionKeepsTheLatticeAndFindsItsMinima) {
  for (const InertIdeal& inert : CommonAndLopsided()) {
    const Ideal ideal = Reduced(inert).value();
    const auto& [a, b, c] = ideal.form;
    EXPECT_THAT(
        Ask("L = ", Text(inert), "; N = ", Text(inert.norm), "; a = ", Text(a),
            "; c = ", Text(c), "; v = ", Text(ideal.v), "; w = ", Text(ideal.w),
            "; h = 2 * qmul(w, qconj(v)) / N; claims([L == span(v, w),"
            "nrd(v) == a * N, nrd(w) == c * N,"
            "minima(gram(L) / N) == [a, a, c, c], h[1..2] == [",
            Text(b.re), ",", Text(b.im),
            "]~, vecmin([v[1], v[2], h[1], h[2]]) >= 0])"),
        IsEmpty());
  }
}

TEST_P(IdealTest, AClassTooCloseToTheOrderIsRefused) {
  for (const int bits : {3, root_bits_ - quaternion::kSkewBits - 4}) {
    EXPECT_FALSE(Reduced(RandomIdeals(bits, 1).front())) << bits;
  }
}

TEST_P(IdealTest, RestrictionIsAnIntersection) {
  const InertIdeal first = RandomIdeals(root_bits_ + 10, 1).front();
  for (const InertIdeal& second : RandomIdeals(196, 3)) {
    const Ideal ideal = Reduced(first).value();
    const auto distance = [&](const Quaternion& q) {
      return q.u - q.v * second.rho;
    };
    const Ideal both =
        Restrict(ideal, distance(ideal.v), distance(ideal.w),
                 Divisor::OfFullWidth(second.norm), "steps", limits_)
            .value();
    // For coprime norms M and N, the intersection is N·I + M·J.
    EXPECT_THAT(Ask("claims([", Text(both), " == hnf(concat(",
                    Text(second.norm), " * ", Text(first), ", ",
                    Text(first.norm), " * ", Text(second), ")), nrd(",
                    Text(both.w), ") == ", Text(both.norm * both.form.c), "])"),
                IsEmpty());
  }
}

TEST_P(IdealTest, EquivalentsAreTheLatticeTimesAConjugate) {
  for (const InertIdeal& inert : CommonAndLopsided()) {
    const Ideal ideal = Reduced(inert).value();
    const auto times_conjugate = [&](const Quaternion& beta) {
      return absl::StrCat("product(", Text(inert), ", Mat(qconj(", Text(beta),
                          ") / ", Text(inert.norm), "))");
    };
    const quaternion::Coefficients beta = {{3, -15}, {7, 2}};
    const Ideal other = Equivalent(algebra_, ideal, beta, ideal.form.At(beta));
    EXPECT_THAT(Ask("claims([", Text(other),
                    " == ", times_conjugate(ideal.Element(beta)), ", ",
                    Text(ShortestEquivalent(algebra_, ideal)),
                    " == ", times_conjugate(ideal.v), "])"),
                IsEmpty());
  }
}

// A lopsided ideal's first vector is its norm, so this is an equivalent of
// prime norm, and the first vector has no part in j.
TEST_P(IdealTest, TheInertFormOfAPrimeIdealComesBack) {
  for (const InertIdeal& inert : RandomIdeals(root_bits_ - 10, 4)) {
    const InertIdeal again = ToInert(Reduced(inert).value());
    EXPECT_EQ(Text(again), Text(inert));
  }
}

TEST_P(IdealTest, TheNormEquationIsSolvedInTheIdeal) {
  for (const InertIdeal& inert : CommonAndLopsided()) {
    const InertIdeal ideal = ShortestEquivalent(algebra_, *Reduced(inert));
    const auto [beta1, d1, theta] =
        SolveNormEquation(algebra_, ideal, prime_.a - 2, limits_).value();
    EXPECT_THAT(
        Ask("L = ", Text(ideal), "; N = ", Text(ideal.norm), "; d = ", Text(d1),
            "; t = ", Text(theta), "; b1 = ", Text(beta1),
            "; b2 = qmul(t, b1) / d; claims([contains(L, b1), contains(L, b2),"
            "d % 2, nrd(b1) == d * N, nrd(b1) + nrd(b2) == N * 2^",
            prime_.a - 2,
            ", !contains(2 * O0, t - [1, 0, 0, 0]~),"
            "!contains(2 * O0, t - [0, 1, 0, 0]~)])"),
        IsEmpty());
  }
}

TEST_P(IdealTest, TheProductLatticeHasAReducedDual) {
  const InertIdeal j = RandomIdeals(root_bits_ + 12, 1).front();
  for (const InertIdeal& inert : CommonAndLopsided()) {
    const InertIdeal i = ShortestEquivalent(algebra_, *Reduced(inert));
    const auto [norm, basis, lengths] =
        ReduceProduct(algebra_, j, i, limits_).value();
    std::string columns, values;
    for (int n = 0; n < 4; ++n) {
      absl::StrAppend(&columns, n > 0 ? "," : "", Text(basis[n]));
      absl::StrAppend(&values, n > 0 ? "," : "", Text(lengths[n]));
    }
    EXPECT_THAT(
        Ask("B = Mat([", columns, "]); v = [", values, "]; G = p * (gram(B) / ",
            Text(norm), ")^-1; claims([hnf(B) == product(conjugate(", Text(j),
            "), ", Text(i),
            "), [G[k, k] | k <- [1..4]] == v, minima(G) == v,"
            "vecmin(G[1, ]) >= 0])"),
        IsEmpty());
  }
}

TEST_P(IdealTest, AProductOfIdealsOfOneNormIsRefused) {
  const InertIdeal ideal = RandomIdeals(root_bits_ - 2, 1).front();
  EXPECT_FALSE(ReduceProduct(algebra_, ideal, ideal, limits_));
}

INSTANTIATE_TEST_SUITE_P(All, IdealTest, ::testing::ValuesIn(ThetaPrimes()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
