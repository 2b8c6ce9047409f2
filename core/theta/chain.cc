#include "core/theta/chain.h"

#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/field/field_context.h"
#include "core/isogeny/strategy.h"
#include "core/theta/kernels.h"

namespace isosign::theta {
namespace {

// The costs of the formulas in products of Fp², including their additions.
constexpr double kDoubleCost = 16.5;
constexpr double kEvaluateCost = 9.5;
constexpr double kCodomainCost = 28;

// Returns the strategy for a chain of this length. Its cost counts only one of
// the two points T₁ and T₂.
const Strategy& StrategyFor(const FieldContext& context, int length) {
  static constexpr TableId<int, Strategy> kStrategies;
  return context.Table(kStrategies, length, [&] {
    return OptimalStrategy(length, kDoubleCost, kEvaluateCost);
  });
}

// Returns the heights (see gluing.h) of the multiples that are computed before
// the gluing.
std::vector<int> FirstDescent(const Strategy& strategy, int length) {
  std::vector<int> heights = {length};
  while (heights.back() > 1) {
    heights.push_back(heights.back() - strategy.split[heights.back()]);
  }
  // Points cannot be doubled on the gluing's codomain, so the second isogeny's
  // points must be among these multiples. They are, as long as a doubling costs
  // more than an image.
  ISOSIGN_CHECK(heights[heights.size() - 2] == 2);
  return heights;
}

// The memory that one group of rounds uses during a chain. Its array of theta
// points starts with the carried points. The multiples of T₁ and T₂ are stacked
// after those, in pairs.
class Workspace {
 public:
  Workspace(const Field& field, size_t carried, size_t pairs)
      : point_limbs_(ThetaPoint::GroupLimbs(field)),
        carried_(carried),
        limbs_((kSurfacePoints + carried + 2 * pairs) * point_limbs_) {}

  Limb* surface() { return limbs_.data(); }
  Limb* point(size_t index) {
    return surface() + (kSurfacePoints + index) * point_limbs_;
  }
  // Returns the index of the first point of a stacked pair.
  size_t PairIndex(size_t pair) const { return carried_ + 2 * pair; }

 private:
  static constexpr size_t kSurfacePoints = ThetaKernels::kSurfaceElements / 4;

  size_t point_limbs_;
  size_t carried_;
  LimbBuffer limbs_;
};

// Computes all the isogenies after the gluing, for one group. heights[i] counts
// the isogenies that remain, up to and including the one whose kernel the
// stacked pair i lies above.
IsogenyFaults ComputeIsogenies(const ThetaKernels& kernels,
                               const Strategy& strategy,
                               std::vector<int> heights, Workspace& w) {
  IsogenyFaults faults = {0, 0};
  while (!heights.empty()) {
    // Without this check, a failed doubling could hide a degenerate isogeny.
    if (heights.back() > 1) faults.degenerate |= kernels.prepare(w.surface());
    size_t top = w.PairIndex(heights.size() - 1);
    for (; heights.back() > 1; top += 2) {
      const int times = strategy.split[heights.back()];
      for (size_t i = top; i < top + 2; ++i) {
        kernels.multiply(w.point(i + 2), w.point(i), w.surface(), times);
      }
      heights.push_back(heights.back() - times);
    }
    const IsogenyFaults step = kernels.codomain(w.surface(), w.point(top));
    for (size_t i = 0; i < top; ++i) kernels.evaluate(w.point(i), w.surface());
    heights.pop_back();
    for (int& height : heights) --height;

    // The last isogeny does not need its points of order 8 to be isotropic, and
    // the splitting checks its result.
    if (heights.empty()) break;
    faults.degenerate |= step.degenerate;
    faults.not_isotropic |= step.not_isotropic;
  }
  return faults;
}

}  // namespace

Mask Chain::Sound() const {
  return gluing.exact_orders & gluing.independent & gluing.isotropic &
         gluing.generic & steps.generic & steps.isotropic &
         splitting.is_product & splitting.smooth;
}

Chain WalkChain(Inverter& inverter, const std::array<Side, 2>& domain,
                int length, std::span<const Point> carried) {
  const Field& field = domain[0].a.field();
  ISOSIGN_CHECK(field.prime().family == Prime::Family::kTheta);
  ISOSIGN_CHECK(length >= 2 && length + 2 <= field.prime().a);
  const Strategy& strategy = StrategyFor(field.context(), length);

  std::vector<int> heights = FirstDescent(strategy, length);
  Gluing gluing = Glue(inverter, domain, heights, carried);
  heights.pop_back();
  for (int& height : heights) --height;

  ThetaPoint null = ThetaPoint::Undefined(field);
  IsogenyChecks checks = {Mask(field, true), Mask(field, true)};
  Workspace w(field, carried.size(), strategy.depth);
  for (size_t g = 0; g < field.groups(); ++g) {
    size_t next = 0;
    for (const ThetaPoint& p : gluing.images) p.ReadGroup(g, w.point(next++));
    for (const auto& pair : gluing.multiples) {
      for (const ThetaPoint& p : pair) p.ReadGroup(g, w.point(next++));
    }
    const IsogenyFaults faults =
        ComputeIsogenies(*field.kernels().theta, strategy, heights, w);
    checks.generic.SetGroup(g, ~faults.degenerate);
    checks.isotropic.SetGroup(g, ~faults.not_isotropic);
    null.WriteGroup(g, w.surface());
    for (size_t i = 0; i < carried.size(); ++i) {
      gluing.images[i].WriteGroup(g, w.point(i));
    }
  }

  Splitting splitting = Split(null, gluing.images);
  return {.factors = std::move(splitting.factors),
          .gluing = std::move(gluing.checks),
          .steps = std::move(checks),
          .splitting = std::move(splitting.checks)};
}

batch::Work ChainCost(const Prime& prime, int length, int carried) {
  // The gluing's ladders cost about a fifth more than the doublings that the
  // strategy counts, and its images about as much as 40 codomains.
  const double gluing = 0.4 * length * kDoubleCost + 40 * kCodomainCost;
  return {&prime, 2 * StrategyFor(FieldContext::Default(), length).cost +
                      gluing +
                      length * (kCodomainCost + carried * kEvaluateCost)};
}

}  // namespace isosign::theta
