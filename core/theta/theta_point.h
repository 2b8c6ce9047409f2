// Defines a point of an abelian surface, for each round of a batch.

#ifndef ISOSIGN_CORE_THETA_THETA_POINT_H_
#define ISOSIGN_CORE_THETA_THETA_POINT_H_

#include <cstddef>

#include "core/field/field.h"

namespace isosign::theta {

// A point as its four theta coordinates, which matter only up to a common
// factor.
struct ThetaPoint {
  // Returns an uninitialized point. The caller must fill in every group.
  static ThetaPoint Undefined(const Field& field) {
    return {Fp2::Undefined(field), Fp2::Undefined(field), Fp2::Undefined(field),
            Fp2::Undefined(field)};
  }
  // Returns the number of limbs in one group.
  static size_t GroupLimbs(const Field& field) { return 8 * field.fp_limbs(); }

  // These copy one group out of and into the point, in the layout of kernels.h.
  void ReadGroup(size_t index, Limb* out) const {
    for (const Fp2* coordinate : {&x, &y, &z, &t}) {
      coordinate->ReadGroup(index, out);
      out += x.group_limbs();
    }
  }
  void WriteGroup(size_t index, const Limb* limbs) {
    for (Fp2* coordinate : {&x, &y, &z, &t}) {
      coordinate->WriteGroup(index, limbs);
      limbs += x.group_limbs();
    }
  }

  Fp2 x, y, z, t;
};

}  // namespace isosign::theta

#endif  // ISOSIGN_CORE_THETA_THETA_POINT_H_
