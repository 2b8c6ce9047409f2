// Implements the three-point ladder, which computes the kernel point P + [k]Q
// from a secret k.

#ifndef ISOSIGN_CORE_CURVE_LADDER_H_
#define ISOSIGN_CORE_CURVE_LADDER_H_

#include <span>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

// Returns P + [k]Q on the curve with coefficient `a`, for each round's k below
// 2^bits, in constant time. Neither P nor P - Q may be a multiple of Q, or
// differ from one by (0, 0).
Point Ladder(const Fp2& a, const Basis& basis, std::span<const Integer> scalars,
             int bits);

// A ladder for a fixed basis. Its doublings are precomputed, which halves the
// work.
class FixedLadder {
 public:
  // Precomputes the ladder for scalars below 2^bits. It can then run on any
  // Field that has the same arithmetic kernels as `field`.
  FixedLadder(const Field& field, const Element& a, const StoredBasis& basis,
              int bits);

  // Returns P + [k]Q for each round's scalar k.
  Point Run(const Field& field, std::span<const Integer> scalars) const;
  // Returns the result of other.Run in the rounds set in `others`, and that of
  // Run in the rest. `others` may be secret. The two ladders must have the same
  // curve and the same `bits`.
  Point RunEither(const Field& field, std::span<const Integer> scalars,
                  const FixedLadder& other, const Mask& others) const;

 private:
  Element a_;
  int bits_;
  // The basis, with Q replaced by its multiple for the first bit that `table_`
  // does not cover. The last two bits are left to the plain ladder: for a Q
  // above (0, 0), their multiples of Q may have x = 1, and so have no μ.
  StoredBasis basis_;
  // The constant μ of FixedLadderStep for each earlier bit, in the limbs of one
  // lane.
  std::vector<Limb> table_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_LADDER_H_
