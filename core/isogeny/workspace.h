// The memory in which one group of rounds walks, in the layout of kernels.h.

#ifndef ISOSIGN_CORE_ISOGENY_WORKSPACE_H_
#define ISOSIGN_CORE_ISOGENY_WORKSPACE_H_

#include <algorithm>
#include <cstddef>

#include "core/field/field.h"

namespace isosign {

class Workspace {
 public:
  // The limbs that a workspace with a row of this many points needs.
  static size_t Size(const Field& field, size_t points) {
    return (kFirstPoint + points) * 4 * field.fp_limbs();
  }

  Workspace(const Field& field, Limb* limbs)
      : pair_(4 * field.fp_limbs()), limbs_(limbs) {}

  Limb* domain() { return Pair(0); }
  // The kernel's multiple of order ℓ on the domain.
  Limb* base() { return Pair(1); }
  // Where the walk stands, and its last step.
  Limb* curve() { return Pair(2); }
  Limb* map() { return Pair(3); }
  Limb* point(size_t index) { return Pair(kFirstPoint + index); }

  void SetBase(const Limb* point) { std::copy_n(point, pair_, base()); }

 private:
  static constexpr size_t kFirstPoint = 3 + DegreeKernels::kMapElements / 2;

  Limb* Pair(size_t index) { return limbs_ + index * pair_; }

  size_t pair_;  // The limbs in two elements of Fp².
  Limb* limbs_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_ISOGENY_WORKSPACE_H_
