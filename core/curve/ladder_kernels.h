// Defines the table of arithmetic kernels for the formulas in
// ladder_formulas.h. The layouts are those of core/field/kernels.h, and a24 is
// one element of Fp²: (A + 2)/4.

#ifndef ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_
#define ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_

#include "core/field/kernels.h"

namespace isosign {

// The choices that each lane makes in one iteration of the two-dimensional
// ladder (kernel::BiscalarLadder). Bit j of each word is for lane j.
struct BiscalarChoices {
  // Set if the mixed point is added to the odd point, and clear if it is added
  // to the even point.
  unsigned add_odd;
  // Set if the two points of that sum differ by P, and clear if they differ by
  // Q.
  unsigned differ_by_p;
  // Set if the odd and the even point differ by P + Q, and clear if they differ
  // by P - Q.
  unsigned differ_by_sum;
  // Set if the mixed point is doubled, and clear if the point that it is added
  // to is doubled.
  unsigned double_mixed;
};

struct LadderKernels {
  // Computes P + Q, given P - Q. `out` must not be `difference`.
  void (*add)(Limb* out, const Limb* p, const Limb* q, const Limb* difference);
  // Doubles the point `times` times.
  void (*double_affine)(Limb* point, const Limb* a24, int times);
  // Replaces the two points (U, U - T) by (2U, 2U - T), `times` times. `x` is
  // the affine x-coordinate of T.
  void (*double_with_neighbor)(Limb* points, const Limb* x, const Limb* a24,
                               int times);
  // Runs one iteration of the two-dimensional ladder. `state` has the layout of
  // kernel::BiscalarLadder.
  void (*biscalar_step)(Limb* state, const BiscalarChoices& choices);
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_
