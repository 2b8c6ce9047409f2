#include "core/torsion/find_basis.h"

#include "tests/torsion/torsion_testing.h"

namespace isosign::testing {
namespace {

class FindBasisTest : public TorsionTest {
 protected:
  // Where exhaustive, every coefficient of a supersingular curve:
  // the graph of 2-isogenies is connected, and each j has up to six.
  std::vector<Element> SupersingularCurves() {
    if (IsExhaustive()) {
      return Ask(R"(
        seen = Map(); todo = List([1728 * i^0]); mapput(~seen, todo[1], 1);
        modular = polmodular(2); k = 0;
        while(k < #todo,
          j = todo[k++];
          foreach(polrootsmod(subst(modular, 'y, j)), next_j,
            if(!mapisdefined(seen, next_j),
              mapput(~seen, next_j, 1); listput(~todo, next_j)));
          foreach(polrootsmod(256 * ('x^2 - 3)^3 - j * ('x^2 - 4)), A,
            show(A))))");
    }
    std::vector<Element> as =
        Evaluate(Coefficient(RandomIsogenies(IsToy() ? 200 : 3).codomain));
    as.insert(as.end(), {{0}, {6}});
    return as;
  }

  // Three coordinates for each curve; zeros where there is no basis.
  std::vector<Element> Find(const Backend& backend,
                            const std::vector<Element>& as) const {
    const Field field(prime_, backend, as.size());
    const Fp2 a(field, as);
    Inverter inverter;
    const auto [basis, valid, last_candidate] =
        FindBasisVartime(inverter, a, ell_);
    EXPECT_TRUE(
        (~valid | IsTorsionBasis(Curve::WithCoefficient(a), basis, ell_))
            .AllVartime());
    std::vector<Element> out;
    for (StoredBasis stored : Evaluate(basis)) {
      if (!valid[out.size() / 3]) stored = {};
      out.insert(out.end(), {stored.p, stored.q, stored.difference});
    }
    return out;
  }
};

TEST_P(FindBasisTest, AgreesWithPari) {
  const std::vector<Element> as = SupersingularCurves();
  const std::vector<Element> expected =
      Ask(kBasisRules + ("foreach(" + GpVector(as)) + R"(, A,
        E = curve(A);
        [P, Q] = if(l == 2, entangled(A), elligator(A));
        if(ellmul(E, P, n) != [0] || ellmul(E, Q, n) != [0] ||
           ellweilpairing(E, P, Q, n)^(n / l) == 1, error("no basis"));
        if(l == 2 && ellmul(E, Q, n / 2)[1], error("Q is misplaced"));
        show(P[1]); show(Q[1]); show(ellsub(E, P, Q)[1])))");
  ASSERT_EQ(expected.size(), 3 * as.size());
  for (const Backend* backend : Backends()) {
    EXPECT_TRUE(Find(*backend, as) == expected) << backend->name;
  }
}

TEST_P(FindBasisTest, HostileCurvesFailAlone) {
  const Element honest = Evaluate(Coefficient(RandomIsogenies(1).codomain))[0];
  std::vector<Element> as = {{2}, {prime_.p - 2}};
  // On the smallest primes a random curve may well have a basis.
  if (prime_.bits > 16) {
    while (as.size() < 9) as.push_back(random_.InField(prime_));
  }
  std::vector<Element> expected(3 * as.size());
  const std::vector<Element> alone = Find(Fastest(prime_), {honest});
  ASSERT_FALSE(alone[0] == Element{});
  as.insert(as.begin() + 1, honest);
  expected.insert(expected.begin() + 3, alone.begin(), alone.end());
  for (const Backend* backend : Backends()) {
    EXPECT_EQ(Find(*backend, as), expected) << backend->name;
  }
}

// Each pass of the search for ℓ = 3 inverts once, and ℓ = 2 only at the end, so
// the elements inverted count the points that were multiplied.
TEST_P(FindBasisTest, OrdinaryCurvesCostNoMoreThanHonestOnes) {
  const Field field = FastField(8);
  const auto inverted = [&](const std::vector<Element>& as) {
    Inverter inverter;
    FindBasisVartime(inverter, Fp2(field, as), ell_);
    return inverter.elements();
  };
  std::vector<Element> ordinary(8);
  for (Element& a : ordinary) a = random_.InField(prime_);
  EXPECT_LE(inverted(ordinary),
            inverted(Evaluate(Coefficient(RandomIsogenies(8).codomain))));
}

INSTANTIATE_TEST_SUITE_P(Toy, FindBasisTest,
                         TorsionOf({&kToy9, &kToy25, &kToy31}), NameOf);
INSTANTIATE_TEST_SUITE_P(HeavyToy, FindBasisTest, TorsionOf({&kToy16}), NameOf);
INSTANTIATE_TEST_SUITE_P(Heavy, FindBasisTest, TorsionOf(RealPrimes()), NameOf);

// Whatever is called a basis is one.
TEST(FindBasisHeavyTest, EveryCurveOverTheSmallestField) {
  std::vector<Element> as(431 * 431);
  for (uint64_t k = 0; k < as.size(); ++k) as[k] = {k % 431, k / 431};
  const Field field(kToy9, Portable(), as.size());
  const Fp2 a(field, as);
  for (const int ell : {2, 3}) {
    Inverter inverter;
    const auto [basis, valid, last_candidate] =
        FindBasisVartime(inverter, a, ell);
    EXPECT_TRUE((~valid | IsTorsionBasis(Curve::WithCoefficient(a), basis, ell))
                    .AllVartime());
    EXPECT_TRUE(valid.AnyVartime());
  }
}

}  // namespace
}  // namespace isosign::testing
