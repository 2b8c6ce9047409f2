// Defines the table of arithmetic kernels for the formulas in formulas.h. The
// layouts are those of core/field/kernels.h. A theta point is four elements of
// Fp², and a couple is a point on the first curve and then one on the second.

#ifndef ISOSIGN_CORE_THETA_KERNELS_H_
#define ISOSIGN_CORE_THETA_KERNELS_H_

#include "core/field/kernels.h"

namespace isosign {

// The lanes in which a (2,2)-isogeny failed a check. Bit j of each word is for
// lane j.
struct IsogenyFaults {
  // A coordinate that must not be zero is zero, as happens on a product of
  // curves.
  unsigned degenerate;
  // The two points do not lie above an isotropic isogeny kernel.
  unsigned not_isotropic;
};

struct ThetaKernels {
  // The number of elements of Fp² that describe a surface. Its null point comes
  // first.
  static constexpr int kSurfaceElements = 12;

  // Computes H(N·u ⋆ N·v) ⋆ scale, for the couples u and v and the 4 × 4 matrix
  // N.
  void (*glue)(Limb* out, const Limb* matrix, const Limb* u, const Limb* v,
               const Limb* scale);
  // Writes to `surface` the codomain of one isogeny. `kernel` holds two theta
  // points of order 8 that lie above the isogeny's kernel.
  IsogenyFaults (*codomain)(Limb* surface, const Limb* kernel);
  // Maps a point through the isogeny that led to `surface`.
  void (*evaluate)(Limb* point, const Limb* surface);
  // Completes the description of a surface, so that `multiply` can use it.
  // Returns the lanes in which that fails, because the next isogeny is
  // degenerate.
  unsigned (*prepare)(Limb* surface);
  // Computes [2^times]point, for times ≥ 1.
  void (*multiply)(Limb* out, const Limb* point, const Limb* surface,
                   int times);
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_THETA_KERNELS_H_
