// The seam between the code that is compiled for each prime and backend and the
// code that is compiled once: a table of field operations and whole point
// formulas. A call costs nothing beside the products behind it.
//
// A kernel works on one *group*: as many elements as the backend has lanes.
// A group of Fp is `limbs · lanes` words, 64-byte aligned if there are eight
// lanes, with limb i of lane j at [i · lanes + j]; each element is a Montgomery
// residue in [0, 2p). A group of Fp² is the real group, then the imaginary one.
// A point is X, then Z. A curve is A + 2C, then 4C. Outputs may alias inputs.

#ifndef ISOSIGN_CORE_FIELD_KERNELS_H_
#define ISOSIGN_CORE_FIELD_KERNELS_H_

#include <cstdint>

namespace isosign {

using Limb = uint64_t;

// These two tables are internal to the library.
struct LadderKernels;
struct ThetaKernels;

// The formulas for one degree of isogeny.
struct DegreeKernels {
  // The most elements of Fp² that describe one isogeny.
  static constexpr int kMapElements = 4;

  // [degree^times] point, for times ≥ 1.
  void (*multiply)(Limb* out, const Limb* point, const Limb* curve, int times);
  // Replaces `curve` by its quotient by `kernel`, and describes the isogeny.
  void (*codomain)(Limb* curve, Limb* map, const Limb* kernel);
  void (*evaluate)(Limb* point, const Limb* map);
};

struct Kernels {
  using Unary = void (*)(Limb* out, const Limb* a);
  using Binary = void (*)(Limb* out, const Limb* a, const Limb* b);

  int lanes;
  int limbs;
  int radix;  // Bits in a limb.

  Binary fp_add;
  Binary fp_subtract;
  Binary fp_multiply;
  Unary fp_square;
  Unary fp_canonical;  // Into [0, p).
  // Swaps the lanes whose bit is set.
  void (*fp_swap)(Limb* a, Limb* b, unsigned lanes);
  Binary fp2_multiply;
  Unary fp2_square;

  // See core/curve/formulas.h. `mu` is one lane of Fp², for all of them.
  void (*ladder_step)(Limb* points, const Limb* a24, unsigned swap);
  void (*fixed_ladder_step)(Limb* points, const Limb* mu, unsigned swap);
  // As fixed_ladder_step, with `other_mu` in the lanes whose bit is set.
  void (*mixed_ladder_step)(Limb* points, const Limb* mu, const Limb* other_mu,
                            unsigned others, unsigned swap);

  constexpr const DegreeKernels& OfDegree(int ell) const {
    return degree[ell - 2];
  }

  // For the degrees 2 to 5. Those that the prime lacks are null.
  DegreeKernels degree[4];
  // For a curve with 4C = 1 and a kernel with Z = 1.
  DegreeKernels affine_four;

  // Null unless the prime is of the family kTheta.
  const LadderKernels* ladders = nullptr;
  const ThetaKernels* theta = nullptr;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_KERNELS_H_
