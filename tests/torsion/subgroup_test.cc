#include "core/torsion/subgroup.h"

#include <algorithm>

#include "tests/torsion/torsion_testing.h"

namespace isosign::testing {
namespace {

class SubgroupTest : public TorsionTest {
 protected:
  // All of them on a toy prime.
  std::vector<Subgroup> Subgroups() {
    std::vector<Integer> indices = {0, 1, order_ - 1, order_, count_ - 1};
    while (indices.size() < 9) indices.push_back(random_.Below(count_));
    if (IsToy()) indices = AllBelow(count_);
    std::vector<Subgroup> subgroups;
    subgroups.reserve(indices.size());
    for (const Integer& index : indices) subgroups.push_back({index});
    return subgroups;
  }

  const Integer count_ = SubgroupCount(prime_, ell_);
  const Scalars& scalars_ = Scalars::Of(prime_, ell_);
};

TEST_P(SubgroupTest, ScalarsAgreeWithPari) {
  std::vector<Integer> xs = {0, 1, 2, 3, order_ - 1, order_ - 2, order_ >> 1};
  while (xs.size() < 16) xs.push_back(random_.Below(order_));
  if (prime_.bits < 10) xs = AllBelow(order_);
  std::vector<Element> results;
  for (const Integer& x : xs) {
    results.push_back({scalars_.IsUnit(x) ? scalars_.Invert(x) : 0});
    for (const Integer& y : xs) {
      results.insert(results.end(), {{scalars_.Add(x, y)},
                                     {scalars_.Subtract(x, y)},
                                     {scalars_.Multiply(x, y)}});
    }
  }
  EXPECT_EQ(results, Ask("X = " + GpVector(xs) + R"(;
      foreach(X, x,
        showInteger(if(x % l, 1 / x % n, 0));
        foreach(X, y, foreach([x + y, x - y, x * y], z, showInteger(z % n)))))"));
}

TEST_P(SubgroupTest, GeneratorsAgreeWithPari) {
  const std::vector<Subgroup> subgroups = Subgroups();
  std::vector<Integer> indices;
  indices.reserve(subgroups.size());
  for (const Subgroup& subgroup : subgroups) indices.push_back(subgroup.index);
  const std::vector<Element> expected = Ask(
      "E = curve(6); B = basis(E, " + Gp(StoredStartBasis(FastField(1), ell_)) +
      "); foreach(" + GpVector(indices) + R"(, s, show(if(s < n,
            combine(E, B, s), combine(E, Vecrev(B), l * (s - n)))[1])))");
  for (const Backend* backend : Backends()) {
    const Field field(prime_, *backend, subgroups.size());
    const Point generator = StartGenerator(field, ell_, subgroups);
    EXPECT_TRUE(Evaluate(X(generator)) == expected) << backend->name;
    if (ell_ != 2) continue;
    const Mask above = Base(StartCurve(field), generator, 2).x.IsZero();
    for (size_t k = 0; k < subgroups.size(); ++k) {
      ASSERT_EQ(above[k], LiesAlongQ(prime_, 2, subgroups[k]));
    }
  }
}

TEST_P(SubgroupTest, EveryGeneratorGivesTheSameName) {
  for (const Subgroup& subgroup : Subgroups()) {
    Integer unit = 0;
    while (!scalars_.IsUnit(unit)) unit = random_.Below(order_);
    const Coordinates point =
        scalars_.Multiply(unit, CoordinatesOf(prime_, ell_, subgroup));
    ASSERT_EQ(SubgroupOf(prime_, ell_, point).index, subgroup.index);
  }
}

TEST_P(SubgroupTest, ReaderTakesOneFormOnly) {
  const auto read = [&](const Integer& index, size_t missing = 0) {
    const Secret bytes = EncodeSubgroup(prime_, ell_, {index});
    ByteReader reader(bytes.Expose().subspan(missing));
    return ReadSubgroup(prime_, ell_, reader);
  };
  for (const Subgroup& subgroup : Subgroups()) {
    ASSERT_EQ(read(subgroup.index).value().index, subgroup.index);
  }
  EXPECT_FALSE(read(count_));
  EXPECT_FALSE(read(Integer(0) - 1));
  EXPECT_FALSE(read(0, 1));
}

// Evenly spaced random strings must fall on the subgroups evenly.
TEST_P(SubgroupTest, SamplingIsUniform) {
  EXPECT_EQ(SampleSubgroup(prime_, ell_, Bytes(kSampleSize, 0xff)).index,
            count_ - 1);
  if (!IsToy()) return;
  std::vector<int> hits(count_.word[0]);
  Bytes random(kSampleSize);
  for (int top = 0; top < 1 << 16; ++top) {
    random[kSampleSize - 1] = top >> 8;
    random[kSampleSize - 2] = top;
    ++hits.at(SampleSubgroup(prime_, ell_, random).index.word[0]);
  }
  const auto [least, most] = std::ranges::minmax(hits);
  EXPECT_LE(most - least, 1);
}

TEST_P(SubgroupTest, DualKernelsLeadBack) {
  std::vector<Subgroup> subgroups = Subgroups();
  // Walk takes no kernel above (0, 0), which is where the dual of a walk of
  // degree 2^a lies. So PARI takes the way back.
  if (ell_ == 2) {
    std::erase_if(subgroups, [&](const Subgroup& subgroup) {
      return LiesAlongQ(prime_, 2, subgroup);
    });
    subgroups.resize(1);
  }
  const Field field = FastField(subgroups.size());
  const Isogeny phi =
      Walk(StartCurve(field), StartGenerator(field, ell_, subgroups), ell_,
           {DualKernelPreimage(StartBasis(field, ell_), ell_, subgroups)});
  ASSERT_TRUE(phi.valid.AllVartime());
  std::vector<Element> js;
  if (ell_ == 2) {
    js = Ask("E = curve(" + Gp(Evaluate(Coefficient(phi.codomain))[0]) +
             "); K = point(E, " + Gp(Evaluate(X(phi.images[0]))[0]) +
             "); show(walk(E, K, 2, valuation(n, 2))[1].j)");
  } else {
    const Isogeny dual = Walk(phi.codomain, phi.images[0], 3);
    EXPECT_TRUE(dual.valid.AllVartime());
    js = Evaluate(JInvariant(dual.codomain));
  }
  EXPECT_TRUE(js == Evaluate(JInvariant(StartCurve(field))));
}

INSTANTIATE_TEST_SUITE_P(Toy, SubgroupTest, TorsionOf(ToyPrimes()), NameOf);
INSTANTIATE_TEST_SUITE_P(Heavy, SubgroupTest, TorsionOf(RealPrimes()), NameOf);

}  // namespace
}  // namespace isosign::testing
