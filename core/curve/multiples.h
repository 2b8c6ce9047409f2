// Sums and multiples of points, for each round of a batch, in constant time.
// All but the first two functions need a prime of the theta family.

#ifndef ISOSIGN_CORE_CURVE_MULTIPLES_H_
#define ISOSIGN_CORE_CURVE_MULTIPLES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/curve/basis.h"

namespace isosign {

// (A + 2)/4, the constant of the doubling formula on an affine curve.
Fp2 A24(const Fp2& a);

// Bit `index` of the scalar in each lane of one group. Idle lanes get 0.
unsigned BitOfLanes(const Field& field, std::span<const Integer> scalars,
                    size_t group, int index);

// The identity, (1 : 0).
Point Identity(const Field& field);

// P + Q, given P - Q. Gives (0 : 0) if P - Q is the identity or (0, 0).
Point Add(const Point& p, const Point& q, const Point& difference);

// [factor]point for a public factor of at least 1.
Point MultiplyByConstant(const Curve& curve, const Point& point,
                         uint64_t factor);

// [2^times]point. This saves a product in each doubling over MultiplyByPower.
Point DoubleAffine(const Fp2& a24, Point point, int times);

// A multiple U of a point T, and its neighbor U - T. On two curves, such pairs
// tell which of (U₁ ± T₁, U₂ ± T₂) have the same sign in both places.
struct WithNeighbor {
  // U = T, for the T with this x-coordinate.
  static WithNeighbor Start(const Fp2& x) {
    return {Point::Affine(x), Identity(x.field())};
  }

  Point multiple;
  Point neighbor;
};

// Takes U to [2^times]U. `x` is the x-coordinate of T.
WithNeighbor DoubleWithNeighbor(const Fp2& a24, const Fp2& x, WithNeighbor pair,
                                int times);

// A basis that is ready for combinations [m]P + [n]Q.
class Combiner {
 public:
  // Clears in `sound` the rounds in which P, Q, P + Q or P - Q is the identity
  // or (0, 0). Their combinations mean nothing.
  Combiner(Inverter& inverter, const Fp2& a, const Basis& basis, Mask& sound);

  // [m]P + [n]Q for each round's m and n. Only their low `bits` bits are read.
  Point Combine(std::span<const Integer> m, std::span<const Integer> n,
                int bits) const;

  // The two combinations that each round's matrix has as its columns. A matrix
  // is that of core/torsion/scalars.h.
  template <class Matrices>
  std::array<Point, 2> Apply(const Matrices& matrices, int bits) const {
    SecretVector<Integer> m[2], n[2];
    for (const auto& [p, q] : matrices) {
      m[0].push_back(p.p);
      n[0].push_back(p.q);
      m[1].push_back(q.p);
      n[1].push_back(q.q);
    }
    return {Combine(m[0], n[0], bits), Combine(m[1], n[1], bits)};
  }

 private:
  Fp2 a24_;
  // The x-coordinates of P, Q, P + Q and P - Q.
  std::array<Fp2, 4> x_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_MULTIPLES_H_
