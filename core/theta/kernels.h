// The table of the formulas in formulas.h. The layouts are those of
// core/field/kernels.h. A theta point is four elements of Fp², and a couple is
// a point on the first curve and then one on the second.

#ifndef ISOSIGN_CORE_THETA_KERNELS_H_
#define ISOSIGN_CORE_THETA_KERNELS_H_

#include "core/field/kernels.h"

namespace isosign {

// The lanes in which a step went wrong. Bit j of each word is for lane j.
struct StepFaults {
  // A coordinate that must not vanish did, as it does on a product of curves.
  unsigned degenerate;
  // The two points do not lie above an isotropic kernel.
  unsigned not_isotropic;
};

struct ThetaKernels {
  // The elements of Fp² that describe a surface. Its null point comes first.
  static constexpr int kSurfaceElements = 12;

  // H(N·u ⋆ N·v) ⋆ scale, for the couples u and v and the 4 × 4 matrix N.
  void (*glue)(Limb* out, const Limb* matrix, const Limb* u, const Limb* v,
               const Limb* scale);
  // Describes the codomain of one step, from two theta points of order 8.
  StepFaults (*codomain)(Limb* surface, const Limb* kernel);
  // Maps a point through the step that led to `surface`.
  void (*evaluate)(Limb* point, const Limb* surface);
  // Completes the description of a surface, so that `multiply` can use it.
  // Returns the lanes in which it cannot, since the next step is degenerate.
  unsigned (*prepare)(Limb* surface);
  // [2^times]point, for times ≥ 1.
  void (*multiply)(Limb* out, const Limb* point, const Limb* surface,
                   int times);
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_THETA_KERNELS_H_
