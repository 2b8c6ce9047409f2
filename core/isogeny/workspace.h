// Lays out the memory that one group of rounds uses during a walk. Curves and
// points have the layout of core/field/kernels.h.

#ifndef ISOSIGN_CORE_ISOGENY_WORKSPACE_H_
#define ISOSIGN_CORE_ISOGENY_WORKSPACE_H_

#include <algorithm>
#include <cstddef>

#include "core/field/field.h"

namespace isosign {

// A view of one group's memory. It does not own the limbs.
class Workspace {
 public:
  // Returns the number of limbs in a workspace with room for `points` points.
  static size_t Size(const Field& field, size_t points) {
    return (kFirstPoint + points) * 4 * field.fp_limbs();
  }

  Workspace(const Field& field, Limb* limbs)
      : pair_(4 * field.fp_limbs()), limbs_(limbs) {}

  Limb* domain() { return Pair(0); }
  // The kernel point's multiple of order ℓ, on the domain.
  Limb* base() { return Pair(1); }
  // The walk's current curve, and the description of its latest isogeny.
  Limb* curve() { return Pair(2); }
  Limb* map() { return Pair(3); }
  Limb* point(size_t index) { return Pair(kFirstPoint + index); }

  void SetBase(const Limb* point) { std::copy_n(point, pair_, base()); }

 private:
  static constexpr size_t kFirstPoint = 3 + DegreeKernels::kMapElements / 2;

  Limb* Pair(size_t index) { return limbs_ + index * pair_; }

  size_t pair_;  // The number of limbs in two elements of Fp².
  Limb* limbs_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_WORKSPACE_H_
