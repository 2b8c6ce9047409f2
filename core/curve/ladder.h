// The three-point ladder, which makes a kernel P + [k]Q from a secret k.

#ifndef ISOSIGN_CORE_CURVE_LADDER_H_
#define ISOSIGN_CORE_CURVE_LADDER_H_

#include <span>
#include <vector>

#include "core/curve/basis.h"

namespace isosign {

// P + [k]Q on the curve with coefficient `a`, for each round's k below 2^bits,
// in constant time. Neither P nor P - Q may be a multiple of Q, or differ from
// one by (0, 0).
Point Ladder(const Fp2& a, const Basis& basis, std::span<const Integer> scalars,
             int bits);

// The ladder with its doublings done in advance: half the work.
class FixedLadder {
 public:
  // For scalars below 2^bits. Serves every Field with the kernels of `field`.
  FixedLadder(const Field& field, const Element& a, const StoredBasis& basis,
              int bits);

  Point Run(const Field& field, std::span<const Integer> scalars) const;
  // As other.Run in the rounds of `others`, which may be secret, and as Run in
  // the rest. The two must have the same curve and the same `bits`.
  Point RunEither(const Field& field, std::span<const Integer> scalars,
                  const FixedLadder& other, const Mask& others) const;

 private:
  Element a_;
  int bits_;
  // The last two multiples of a Q above (0, 0) may have x = 1, and so no μ.
  // They are left to the plain ladder, and this Q is the first of them.
  StoredBasis basis_;
  // One lane of μ for each earlier bit.
  std::vector<Limb> table_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_LADDER_H_
