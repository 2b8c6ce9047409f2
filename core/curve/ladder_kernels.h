// The table of the formulas in ladder_formulas.h. The layouts are those of
// core/field/kernels.h, and a24 is one element of Fp²: (A + 2)/4.

#ifndef ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_
#define ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_

#include "core/field/kernels.h"

namespace isosign {

// What each lane does in one step of the two-dimensional ladder. Bit j of each
// word is for lane j.
struct BiscalarChoices {
  // The mixed point is added to the odd one, and not to the even one.
  unsigned add_odd;
  // Those two points differ by P, and not by Q.
  unsigned differ_by_p;
  // The odd and the even point differ by P + Q, and not by P - Q.
  unsigned differ_by_sum;
  // The mixed point is doubled, and not the one that it is added to.
  unsigned double_mixed;
};

struct LadderKernels {
  // P + Q, given P - Q. `out` must not be `difference`.
  void (*add)(Limb* out, const Limb* p, const Limb* q, const Limb* difference);
  // Doubles the point `times` times.
  void (*double_affine)(Limb* point, const Limb* a24, int times);
  // Takes the two points (U, U - T) to (2U, 2U - T), `times` times. `x` is the
  // affine x-coordinate of T.
  void (*double_with_neighbor)(Limb* points, const Limb* x, const Limb* a24,
                               int times);
  // `state` has the layout of kernel::BiscalarLadder.
  void (*biscalar_step)(Limb* state, const BiscalarChoices& choices);
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_LADDER_KERNELS_H_
