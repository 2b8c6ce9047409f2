// What the tests of the torsion tools share.

#ifndef ISOSIGN_TESTS_TORSION_TORSION_TESTING_H_
#define ISOSIGN_TESTS_TORSION_TORSION_TESTING_H_

#include <cstdlib>
#include <string>
#include <tuple>
#include <vector>

#include "core/curve/start.h"
#include "core/isogeny/walk.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {

// The rules of docs/specifications/compression.md, by PARI's group law.
inline constexpr char kBasisRules[] = R"(
  entangled = ((A) ->
    my(E = curve(A), m = (p + 1) >> valuation(p + 1, 2), w, x, S, T);
    for(r = 1, min(512, p - 1),
      w = r + i;
      x = if(A, -A / (1 + w^2), 1 + w^2);
      if(issquare(x) || issquare(x^2 + A * x + 1), next);
      S = point(E, x);
      T = [-x - A, if(A, w, i) * S[2]];
      return([ellmul(E, S, m), ellmul(E, ellsub(E, S, T), m)])));
  elligator = ((A) ->
    my(E = curve(A), n = 3^valuation(p + 1, 3), u = i, B = [], x, R, T, last);
    while(issquare(u), u += 1);
    for(r = 1, min(512, p - 1),
      x = if(A, -A / (1 + u * r^2), 1 + u * r^2);
      if(!issquare(x^3 + A * x^2 + x), x = -x - A);
      if(!issquare(x^3 + A * x^2 + x), next);
      R = ellmul(E, point(E, x), (p + 1) / n);
      T = ellmul(E, R, n / 3);
      if(T == [0] || (#B && T[1] == last), next);
      last = T[1];
      B = concat(B, [R]);
      if(#B < 2, next);
      if(lex(parts(ellsub(E, B[1], R)[1]), parts(elladd(E, B[1], R)[1])) < 0,
         B[2] = ellneg(E, R));
      return(B)));
)";

// Whether to make the long runs too.
inline bool IsDeep() { return std::getenv("ISOSIGN_DEEP") != nullptr; }

// For every prime, and for ℓ = 2 and 3.
class TorsionTest
    : public ::testing::TestWithParam<std::tuple<const Prime*, int>> {
 protected:
  bool IsToy() const { return prime_.bits < 64; }
  // Whether to try every curve and every point.
  bool IsExhaustive() const { return prime_.bits <= (IsDeep() ? 16 : 9); }
  Field FastField(size_t size) const { return {prime_, Fastest(prime_), size}; }

  // On a real prime the emulated lanes are slow, so p434 stands for the rest.
  std::vector<const Backend*> Backends() const {
    if (IsToy() || &prime_ == &kP434) return BackendsFor(prime_);
    return {&Fastest(prime_)};
  }

  // With the prime's ℓ as l and ℓ^e as n.
  std::vector<Element> Ask(const std::string& script) const {
    return AskOracle(prime_, "l = " + std::to_string(ell_) +
                                 "; n = " + Gp(order_) + ";" + script);
  }

  // Isogenies from E0 of the other degree, which carry StartBasis.
  Isogeny RandomIsogenies(size_t count) {
    const Field field = FastField(count);
    const std::vector<Integer> ks =
        random_.ManyBelow(prime_.Order(other_ell_), count);
    return Walk(StartCurve(field), StartKernel(field, other_ell_, ks),
                other_ell_, StartBasis(field, ell_).Points());
  }

  const Prime& prime_ = *std::get<0>(GetParam());
  const int ell_ = std::get<1>(GetParam());
  const int other_ell_ = 5 - ell_;
  const Integer order_ = prime_.Order(ell_);
  Random random_;
};

// x(P), x(Q) and x(P - Q) of each round in turn.
inline std::vector<StoredBasis> Evaluate(const Basis& basis) {
  const std::vector<Element> ps = Evaluate(X(basis.p));
  const std::vector<Element> qs = Evaluate(X(basis.q));
  const std::vector<Element> differences = Evaluate(X(basis.difference));
  std::vector<StoredBasis> out;
  out.reserve(ps.size());
  for (size_t k = 0; k < ps.size(); ++k) {
    out.push_back({ps[k], qs[k], differences[k]});
  }
  return out;
}

inline std::string NameOf(
    const ::testing::TestParamInfo<TorsionTest::ParamType>& instance) {
  const auto [prime, ell] = instance.param;
  return prime->name + ("_" + std::to_string(ell));
}

inline auto TorsionOf(const std::vector<const Prime*>& primes) {
  return ::testing::Combine(::testing::ValuesIn(primes),
                            ::testing::Values(2, 3));
}

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_TORSION_TORSION_TESTING_H_
