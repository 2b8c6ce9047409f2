// Defines the table of arithmetic kernels for the formulas in formulas.h. The
// layouts are those of core/field/kernels.h. A theta point is four elements of
// Fp², and a couple is a point on the first curve and then one on the second.

#ifndef ISOSIGN_CORE_THETA_KERNELS_H_
#define ISOSIGN_CORE_THETA_KERNELS_H_

#include "core/field/kernels.h"

namespace isosign {

// The rounds in which a (2,2)-isogeny failed a check. Bit j of each word is for
// lane j, or in the spread layout, bit 0 is for its one round.
struct IsogenyFaults {
  // A coordinate that must not be zero is zero, as happens on a product of
  // curves.
  unsigned degenerate;
  // The two points do not lie above an isotropic isogeny kernel.
  unsigned not_isotropic;
};

// The formulas for the isogenies after the gluing, in one layout. They work on
// *slots*. A slot is one theta point of eight rounds in the wide layout, or two
// points of one round in the spread one.
struct SurfaceKernels {
  // The number of slots that describe a surface. Its null point comes first.
  static constexpr int kSurfaceSlots = 4;

  // Writes to `surface` the codomain of one isogeny. `kernel` holds two theta
  // points of order 8 that lie above the isogeny's kernel.
  IsogenyFaults (*codomain)(Limb* surface, const Limb* kernel);
  // Maps a slot through the isogeny that led to `surface`.
  void (*evaluate)(Limb* slot, const Limb* surface);
  // Returns the rounds in which doubling would fail, because the surface is a
  // product of curves. If `will_double` is set, it also completes the surface's
  // description, so that `multiply` can use it.
  unsigned (*prepare)(Limb* surface, bool will_double);
  // Multiplies a slot by 2^times, for times ≥ 1.
  void (*multiply)(Limb* out, const Limb* slot, const Limb* surface, int times);
};

struct ThetaKernels {
  // Computes H(N·u ⋆ N·v) ⋆ scale, for the couples u and v and the 4 × 4 matrix
  // N.
  void (*glue)(Limb* out, const Limb* matrix, const Limb* u, const Limb* v,
               const Limb* scale);
  const SurfaceKernels* wide;
  // This is null on a backend without lanes.
  const SurfaceKernels* spread;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_THETA_KERNELS_H_
