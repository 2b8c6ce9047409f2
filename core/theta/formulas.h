// Implements abelian surfaces in theta coordinates of level 2, and their
// (2,2)-isogenies, written once for every prime and backend. "The chain" in
// docs/specifications/sqisign.md has the formulas and their notation. Costs
// count products M and squares S in Fp².

#ifndef ISOSIGN_CORE_THETA_FORMULAS_H_
#define ISOSIGN_CORE_THETA_FORMULAS_H_

#include <cstdint>

#include "core/curve/formulas.h"
#include "core/theta/kernels.h"

namespace isosign::kernel {

// A point of a surface, as its four theta coordinates.
template <class L, int kBound = 2>
struct Theta {
  Lazy<L, kBound> x, y, z, t;
};

// Returns the Hadamard transform H.
template <class L, int kBound>
Theta<L, 4 * kBound> Hadamard(const Theta<L, kBound>& p) {
  const auto xy_sum = p.x + p.y;
  const auto xy_difference = p.x - p.y;
  const auto zt_sum = p.z + p.t;
  const auto zt_difference = p.z - p.t;
  return {xy_sum + zt_sum, xy_difference + zt_difference, xy_sum - zt_sum,
          xy_difference - zt_difference};
}

// Returns S(p), which has the square of each coordinate. 4S.
template <class L, int kBound>
Theta<L> Square(const Theta<L, kBound>& p) {
  return {Square(p.x), Square(p.y), Square(p.z), Square(p.t)};
}

// Computes p ⋆ q, the product coordinate by coordinate. 4M.
template <class L, int kP, int kQ>
void SetProduct(Theta<L>& out, const Theta<L, kP>& p, const Theta<L, kQ>& q) {
  SetProduct(out.x, p.x, q.x);
  SetProduct(out.y, p.y, q.y);
  SetProduct(out.z, p.z, q.z);
  SetProduct(out.t, p.t, q.t);
}

template <class L, int kP, int kQ>
Theta<L> operator*(const Theta<L, kP>& p, const Theta<L, kQ>& q) {
  Theta<L> out;
  SetProduct(out, p, q);
  return out;
}

// Returns the lanes in which `value` is zero.
template <class L, int kBound>
unsigned ZeroLanes(const Lazy<L, kBound>& value) {
  if constexpr (kBound > 1) {
    return ZeroLanes(Halve(value));
  } else {
    const auto* limbs = reinterpret_cast<const uint64_t*>(value.part);
    uint64_t bits[L::kLanes] = {};
    for (int i = 0; i < 2 * L::Modulus::kLimbs; ++i) {
      for (int j = 0; j < L::kLanes; ++j) bits[j] |= limbs[i * L::kLanes + j];
    }
    unsigned lanes = 0;
    for (int j = 0; j < L::kLanes; ++j) {
      lanes |= (~bits[j] & (bits[j] - 1)) >> 63 << j;
    }
    return lanes;
  }
}

// A point of a product of two curves.
template <class L>
struct Couple {
  Point<L> first, second;
};

// The matrix N, which takes a couple to the theta coordinates of the gluing.
template <class L>
struct GluingMatrix {
  // Returns N times the vector of the couple's four products. 20M.
  Theta<L, 8> Apply(const Couple<L>& u) const {
    const Theta<L> column = {u.first.x * u.second.x, u.first.x * u.second.z,
                             u.first.z * u.second.x, u.first.z * u.second.z};
    const auto times_row = [&](int row) {
      const Theta<L> terms = rows[row] * column;
      return (terms.x + terms.y) + (terms.z + terms.t);
    };
    return {times_row(0), times_row(1), times_row(2), times_row(3)};
  }

  Theta<L> rows[4];
};

// Computes H(N·u ⋆ N·v) ⋆ scale. 48M.
template <class L>
void Glue(Theta<L>& out, const GluingMatrix<L>& matrix, const Couple<L>& u,
          const Couple<L>& v, const Theta<L>& scale) {
  SetProduct(out, Hadamard(matrix.Apply(u) * matrix.Apply(v)), scale);
}

// The codomain of one (2,2)-isogeny. Its constants also describe the isogeny
// itself.
template <class L>
class Surface {
 public:
  // Computes the codomain from `k1` and `k2`, which have order 8 and lie above
  // the isogeny's kernel. Returns the lanes that fail a check. 11M + 8S.
  IsogenyFaults SetCodomain(const Theta<L>& k1, const Theta<L>& k2) {
    const auto p1 = Hadamard(Square(Hadamard(k1)));
    const auto p2 = Hadamard(Square(Hadamard(k2)));
    const auto y1t2 = p1.y * p2.t;
    const auto x1z2 = p1.x * p2.z;
    const auto x2y2 = p2.x * p2.y;
    SetProduct(inverse_.x, y1t2, p2.z);
    SetProduct(inverse_.y, x1z2, p2.t);
    SetProduct(inverse_.z, y1t2, p2.x);
    SetProduct(inverse_.t, x1z2, p2.y);
    SetProduct(null_.x, x2y2, p1.x);
    SetProduct(null_.y, x2y2, p1.y);
    null_.z = inverse_.t;
    null_.t = inverse_.z;
    // inverse_.z and inverse_.t are the products of the six values that must
    // not be zero.
    return {.degenerate = ZeroLanes(inverse_.z) | ZeroLanes(inverse_.t),
            .not_isotropic = ~ZeroLanes(p1.z * inverse_.z - p1.t * inverse_.t)};
  }

  // Maps a point of the domain to this surface. 4M + 4S.
  void Evaluate(Theta<L>& p) const {
    SetProduct(p, Hadamard(Square(Hadamard(p))), inverse_);
  }

  // Computes the constant that only Double needs. Returns the lanes in which it
  // does not exist. 6M + 4S.
  unsigned Prepare() {
    const auto p = Hadamard(Square(null_));
    const auto xy = p.x * p.y;
    const auto zt = p.z * p.t;
    SetProduct(inverse_of_squares_.x, zt, p.y);
    SetProduct(inverse_of_squares_.y, zt, p.x);
    SetProduct(inverse_of_squares_.z, xy, p.t);
    SetProduct(inverse_of_squares_.t, xy, p.z);
    return ZeroLanes(xy) | ZeroLanes(zt);
  }

  // Doubles a point of this surface. Prepare must have been called. 8M + 8S.
  void Double(Theta<L>& out, const Theta<L>& p) const {
    SetProduct(out, Hadamard(Square(Hadamard(Square(p))) * inverse_of_squares_),
               inverse_);
  }

 private:
  Theta<L> null_;                // The null point O.
  Theta<L> inverse_;             // 1/O.
  Theta<L> inverse_of_squares_;  // 1/H(S(O)).
};

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_THETA_FORMULAS_H_
