#include "core/isogeny/walk.h"

#include <functional>
#include <span>
#include <utility>

#include "core/isogeny/plan.h"
#include "core/isogeny/workspace.h"

namespace isosign {
namespace {

// Makes a curve or a point affine in every group, with one inversion for them
// all: divides the first of its two elements by the second. `pair` finds the
// curve or the point in a workspace.
template <class Pair>
void Normalize(const Field& field, std::span<Workspace> groups, Pair pair) {
  Fp2 inverses = Fp2::Undefined(field);
  for (size_t g = 0; g < groups.size(); ++g) {
    inverses.WriteGroup(g, pair(groups[g]) + inverses.group_limbs());
  }
  Inverter().Invert({&inverses});
  for (size_t g = 0; g < groups.size(); ++g) {
    Limb* numerator = pair(groups[g]);
    field.kernels().fp2_multiply(numerator, numerator, inverses.group(g));
  }
}

// Walks the given groups side by side. With affine formulas, these are all the
// groups of the batch. A workspace's array of points starts with `carried`
// points and then the kernel point, and multiples of the kernel point are
// stacked after that.
void WalkGroups(const Field& field, PrimePower degree, const WalkPlan& plan,
                size_t carried, std::span<Workspace> groups) {
  // Takes the isogeny whose kernel point is point(top), and maps the points
  // before it.
  const auto take = [](const DegreeKernels& isogeny, Workspace& w, size_t top) {
    isogeny.codomain(w.curve(), w.map(), w.point(top));
    for (size_t i = 0; i < top; ++i) isogeny.evaluate(w.point(i), w.map());
  };
  // Saves the multiple that must have order ℓ on the domain, for the check of
  // the kernel point. If the degree is an odd power of 2, point(top) has order
  // 8, and this also takes the isogeny of degree 2. Taking it here lets it
  // share its doublings with the first isogeny of degree 4.
  const auto begin = [&](Workspace& w, size_t top) {
    if (degree.ell != 2) return w.SetBase(w.point(top));
    const DegreeKernels& two = field.kernels().OfDegree(2);
    const int odd = degree.exponent % 2;
    two.multiply(w.point(top + 1), w.point(top), w.domain(), 1 + odd);
    w.SetBase(w.point(top + 1));
    if (odd) take(two, w, top + 1);
  };

  if (plan.affine) Normalize(field, groups, std::mem_fn(&Workspace::curve));
  // For each stacked multiple, the number of small isogenies that remain until
  // it is used up.
  std::vector<int> heights = {StepsOfDegree(degree)};
  for (bool first = true; !heights.empty(); first = false) {
    size_t top = carried + heights.size() - 1;
    for (; heights.back() > 1; ++top) {
      const int times = plan.strategy.split[heights.back()];
      for (Workspace& w : groups) {
        plan.step->multiply(w.point(top + 1), w.point(top), w.curve(), times);
      }
      heights.push_back(heights.back() - times);
    }
    if (first) {
      for (Workspace& w : groups) begin(w, top);
    }
    if (plan.affine) {
      Normalize(field, groups, [&](Workspace& w) { return w.point(top); });
    }
    for (Workspace& w : groups) take(*plan.step, w, top);
    heights.pop_back();
    for (int& height : heights) --height;
  }
}

}  // namespace

Isogeny Walk(const Curve& domain, const Point& kernel, int ell,
             std::vector<Point> carried, StepForm form) {
  return WalkOfDegree(domain, kernel, domain.field().prime().FullPower(ell),
                      std::move(carried), form);
}

Isogeny WalkOfDegree(const Curve& domain, const Point& kernel,
                     PrimePower degree, std::vector<Point> carried,
                     StepForm form) {
  const Field& field = domain.field();
  const int ell = degree.ell;
  const WalkPlan& plan = PlanWalkOfDegree(field, degree, carried.size(), form);
  const size_t size =
      Workspace::Size(field, carried.size() + plan.strategy.depth + 1);
  LimbBuffer memory((plan.affine ? field.groups() : 1) * size);
  std::vector<Workspace> groups;
  for (size_t at = 0; at < memory.size(); at += size) {
    groups.emplace_back(field, memory.data() + at);
  }

  Curve codomain = domain;
  Point base = kernel;
  for (size_t first = 0; first < field.groups(); first += groups.size()) {
    for (size_t g = first; Workspace& w : groups) {
      domain.ReadGroup(g, w.domain());
      domain.ReadGroup(g, w.curve());
      for (size_t i = 0; i < carried.size(); ++i) {
        carried[i].ReadGroup(g, w.point(i));
      }
      kernel.ReadGroup(g++, w.point(carried.size()));
    }
    WalkGroups(field, degree, plan, carried.size(), groups);
    for (size_t g = first; Workspace& w : groups) {
      codomain.WriteGroup(g, w.curve());
      for (size_t i = 0; i < carried.size(); ++i) {
        carried[i].WriteGroup(g, w.point(i));
      }
      base.WriteGroup(g++, w.base());
    }
  }
  if (plan.affine) codomain.c4 = Fp2::Constant(field, 1);

  Mask valid = IsSmooth(domain) & HasPrimeOrder(domain, base, ell);
  if (ell == 2) valid &= ~base.x.IsZero();
  return {std::move(codomain), std::move(carried), std::move(valid)};
}

}  // namespace isosign
