// Compares every backend with every other, on residues whose limbs make carries
// run. ISOSIGN_DEEP runs a hundred times as many.

#include <cstdlib>
#include <vector>

#include "core/curve/ladder.h"
#include "core/curve/multiples.h"
#include "core/theta/chain.h"
#include "gtest/gtest.h"
#include "tests/support/backends.h"
#include "tests/support/oracle.h"
#include "tests/support/values.h"

namespace isosign::testing {
namespace {

// Returns a number below 2p: long runs of ones and zeros, or such a number's
// distance from p or from 2p.
Integer CarryHeavy(const Prime& prime, Random& random) {
  const Integer twice = prime.p + prime.p;
  Integer runs;
  for (int edges = random() % 7; edges > 0; --edges) {
    const int limb = random() % 2 == 0 ? 52 : 64;
    const int bit = random() % 2 == 0
                        ? random() % (prime.bits + 1)
                        : random() % (prime.bits / limb + 1) * limb;
    const Integer ones = (Integer(1) << bit) - 1;
    for (int i = 0; i < Integer::kWords; ++i) runs.word[i] ^= ones.word[i];
  }
  runs = SubtractIfAtLeast(runs, prime.p);
  const Integer choices[] = {runs, runs + prime.p, prime.p - 1 - runs,
                             twice - 1 - runs};
  return choices[random() % std::size(choices)];
}

// The value is written straight into the limbs, as the kernels will see it.
Fp2 CarryHeavyColumn(const Field& field, Random& random) {
  const Kernels& k = field.kernels();
  Fp2 column = Fp2::Undefined(field);
  for (size_t part = 0; part < 2 * field.groups(); ++part) {
    for (int lane = 0; lane < k.lanes; ++lane) {
      const Integer residue = CarryHeavy(field.prime(), random);
      for (int i = 0; i < k.limbs; ++i) {
        column.group(0)[(part * k.limbs + i) * k.lanes + lane] =
            residue.Bits(i * k.radix, k.radix);
      }
    }
  }
  return column;
}

// Returns points on which every kernel of the theta family has had an effect.
std::vector<Point> ThetaResults(const std::vector<Fp2>& x,
                                std::span<const Integer> scalars) {
  Inverter inverter;
  Mask ignored(x[0].field(), true);
  const Basis basis = {{x[0], x[1]}, {x[2], x[3]}, {x[4], x[5]}};
  const theta::Chain chain = theta::WalkChain(
      inverter, {{{x[0], basis.p, basis.q}, {x[1], basis.difference, basis.p}}},
      6, {&basis.q, 1});
  const theta::Factor& factor = chain.factors[1];
  return {Combiner(inverter, x[0], basis, ignored).Combine(scalars, scalars, 2),
          {factor.null.a, factor.null.b},
          {factor.images[0].a, factor.images[0].b}};
}

// Returns the results of every kernel. The formulas are polynomials, so the
// operands need not be points of a curve.
std::vector<Element> Results(const std::vector<Fp2>& x,
                             std::span<const Integer> scalars) {
  const Field& field = x[0].field();
  std::vector<Fp2> results = {
      x[0] + x[1],
      x[0] - x[1],
      x[0] * x[1],
      Square(x[0]),
      Complex(Real(x[0]) * Real(x[1]), Square(Real(x[2]))),
      x[3]};
  Inverter().Invert({&results.back()});
  std::vector<Point> points = {
      Ladder(x[0], {{x[0], x[1]}, {x[2], x[3]}, {x[4], x[5]}}, scalars, 2)};

  std::vector<DegreeKernels> steps = {field.kernels().affine_four};
  for (int degree = 2; degree <= 5; ++degree) {
    if (!field.prime().HasDegree(degree)) continue;
    steps.push_back(field.kernels().OfDegree(degree));
  }
  const size_t pair = 2 * x[0].group_limbs();
  LimbBuffer memory(6 * pair);
  const auto at = [&](size_t index) { return memory.data() + index * pair; };
  for (const DegreeKernels& step : steps) {
    std::vector<Point> pairs = {
        {x[0], x[1]}, {x[2], x[3]}, {x[4], x[5]}, {x[0], x[1]}};
    for (size_t g = 0; g < field.groups(); ++g) {
      for (size_t i = 0; i < pairs.size(); ++i) pairs[i].ReadGroup(g, at(i));
      step.multiply(at(3), at(1), at(0), 1);
      step.codomain(at(0), at(4), at(1));
      step.evaluate(at(2), at(4));
      for (size_t i = 0; i < pairs.size(); ++i) pairs[i].WriteGroup(g, at(i));
    }
    points.insert(points.end(), pairs.begin(), pairs.end());
  }

  if (field.prime().family == Prime::Family::kTheta) {
    for (const Point& point : ThetaResults(x, scalars)) points.push_back(point);
  }
  for (const Point& point : points)
    results.insert(results.end(), {point.x, point.z});
  std::vector<Element> values;
  for (const Fp2& result : results) {
    for (const Element& value : result.Values()) values.push_back(value);
  }
  return values;
}

class DifferentialTest : public ::testing::TestWithParam<const Prime*> {};

TEST_P(DifferentialTest, BackendsAgreeOnCarryHeavyBatches) {
  const Prime& prime = *GetParam();
  const std::vector<const Backend*> backends = BackendsFor(prime);
  const int batches = std::getenv("ISOSIGN_DEEP") ? 800 : 8;
  Random random;
  for (int batch = 0; batch < batches; ++batch) {
    // The limbs are heavy on one backend; the others get the same values.
    const Field first(prime, *backends[batch % backends.size()],
                      1 + random() % 20);
    const std::vector<Integer> scalars = random.ManyBelow(4, first.size());
    std::vector<Fp2> operands;
    while (operands.size() < 6)
      operands.push_back(CarryHeavyColumn(first, random));
    const std::vector<Element> expected = Results(operands, scalars);
    for (const Backend* backend : backends) {
      std::vector<Fp2> copies;
      copies.reserve(operands.size());
      for (const Fp2& operand : operands) {
        copies.emplace_back(Field(prime, *backend, first.size()),
                            operand.Values());
      }
      ASSERT_TRUE(Results(copies, scalars) == expected)
          << backend->name << ", batch " << batch;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, DifferentialTest,
                         ::testing::ValuesIn(RealPrimesOfBothFamilies()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace isosign::testing
