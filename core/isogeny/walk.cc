#include "core/isogeny/walk.h"

#include <algorithm>
#include <utility>

#include "core/base/memo.h"
#include "core/field/timing.h"
#include "core/isogeny/strategy.h"

namespace isosign {
namespace {

// The memory of one group's walk: a curve, an isogeny and a row of points.
class Workspace {
 public:
  Workspace(const Field& field, size_t points)
      : pair_(4 * field.fp_limbs()), limbs_((kFirstPoint + points) * pair_) {}

  Limb* curve() { return limbs_.data(); }
  Limb* map() { return limbs_.data() + pair_; }
  Limb* point(size_t index) {
    return limbs_.data() + (kFirstPoint + index) * pair_;
  }
  void Clear() { std::fill_n(limbs_.data(), limbs_.size(), 0); }

 private:
  static constexpr size_t kFirstPoint = 1 + DegreeKernels::kMapElements / 2;

  size_t pair_;  // The limbs in two elements of Fp².
  LimbBuffer limbs_;
};

const DegreeKernels& StepKernels(const Field& field, int ell) {
  return field.kernels().OfDegree(ell == 2 ? 4 : ell);
}

const Strategy& StrategyFor(const Field& field, int ell) {
  static auto& memo = *new Memo<std::pair<const Kernels*, int>, Strategy>;
  return memo.Get({&field.kernels(), ell}, [&] {
    // The kernels take the same time for any values, so zeros will do.
    const DegreeKernels& step = StepKernels(field, ell);
    Workspace w(field, 1);
    w.Clear();
    return OptimalStrategy(
        WalkSteps(field.prime(), ell), TimeKernel([&] {
          step.multiply(w.point(0), w.point(0), w.curve(), 1);
        }),
        TimeKernel([&] { step.evaluate(w.point(0), w.map()); }));
  });
}

// Walks one group. The row of points starts with `carried` points and then the
// kernel; multiples of the kernel are stacked after it. `base` receives the
// multiple that must have order ℓ on the domain.
void WalkGroup(const Field& field, int ell, const Strategy& strategy,
               size_t carried, Workspace& w, Point& base, size_t group) {
  const DegreeKernels& step = StepKernels(field, ell);
  // Divides by point(top), and maps the points under it.
  const auto take = [&](const DegreeKernels& isogeny, size_t top) {
    isogeny.codomain(w.curve(), w.map(), w.point(top));
    for (size_t i = 0; i < top; ++i) isogeny.evaluate(w.point(i), w.map());
  };

  // How many steps each stacked multiple still has to go.
  std::vector<int> heights = {WalkSteps(field.prime(), ell)};
  for (bool first = true; !heights.empty(); first = false) {
    size_t top = carried + heights.size() - 1;
    for (; heights.back() > 1; ++top) {
      const int times = strategy.split[heights.back()];
      step.multiply(w.point(top + 1), w.point(top), w.curve(), times);
      heights.push_back(heights.back() - times);
    }

    if (first && ell == 2) {
      // With an odd exponent the top has order 8. The step of degree 2 waits
      // until here, so that it shares the descent with the first of degree 4.
      const DegreeKernels& two = field.kernels().OfDegree(2);
      const int odd = field.prime().a % 2;
      two.multiply(w.point(top + 1), w.point(top), w.curve(), 1 + odd);
      base.WriteGroup(group, w.point(top + 1));
      if (odd) take(two, top + 1);
    } else if (first) {
      base.WriteGroup(group, w.point(top));
    }

    take(step, top);
    heights.pop_back();
    for (int& height : heights) --height;
  }
}

}  // namespace

Isogeny Walk(const Curve& domain, const Point& kernel, int ell,
             std::vector<Point> carried) {
  const Field& field = domain.field();
  const Strategy& strategy = StrategyFor(field, ell);
  Workspace w(field, carried.size() + strategy.depth + 1);
  Curve codomain = domain;
  Point base = kernel;
  for (size_t g = 0; g < field.groups(); ++g) {
    domain.ReadGroup(g, w.curve());
    for (size_t i = 0; i < carried.size(); ++i) {
      carried[i].ReadGroup(g, w.point(i));
    }
    kernel.ReadGroup(g, w.point(carried.size()));
    WalkGroup(field, ell, strategy, carried.size(), w, base, g);
    codomain.WriteGroup(g, w.curve());
    for (size_t i = 0; i < carried.size(); ++i) {
      carried[i].WriteGroup(g, w.point(i));
    }
  }

  Mask valid = IsSmooth(domain) & HasPrimeOrder(domain, base, ell);
  if (ell == 2) valid &= ~base.x.IsZero();
  return {std::move(codomain), std::move(carried), std::move(valid)};
}

}  // namespace isosign
