// Bases of the ℓ^e-torsion, as three x-coordinates.

#ifndef ISOSIGN_CORE_CURVE_BASIS_H_
#define ISOSIGN_CORE_CURVE_BASIS_H_

#include <optional>
#include <span>
#include <vector>

#include "core/curve/curve.h"

namespace isosign {

// x(P), x(Q) and x(P - Q) of one round, outside a batch.
struct StoredBasis {
  Element p;
  Element q;
  Element difference;
};

// A basis that has been checked, with the curve that it lies on.
struct CurveWithBasis {
  Element a;
  StoredBasis basis;
};

// SIKE's layout of a public key: the three elements in turn.
Secret Encode(const Prime& prime, const StoredBasis& basis);
std::optional<StoredBasis> ReadBasis(const Prime& prime, ByteReader& reader);

struct Basis {
  // With Z = 1.
  static Basis Load(const Field& field, std::span<const StoredBasis> stored);
  static Basis Broadcast(const Field& field, const StoredBasis& stored);
  // The three points from `first` on.
  static Basis FromPoints(std::span<const Point> points, size_t first = 0) {
    return {points[first], points[first + 1], points[first + 2]};
  }

  std::vector<Point> Points() const { return {p, q, difference}; }

  Point p;
  Point q;
  Point difference;
};

// A basis whose points have been made affine.
struct AffineBasis {
  SecretVector<StoredBasis> Values() const;

  Fp2 p;
  Fp2 q;
  Fp2 difference;
};

// The A of the one curve on which these are x(P), x(Q) and x(P - Q), for points
// with Z = 1 (Costello, Longa and Naehrig, remark 4).
Fraction CoefficientThrough(const Basis& basis);

// (x(P + Q) + x(P - Q))/2 for the points with the x-coordinates p and q, on the
// curve with coefficient `a`. x(P - Q) exceeds it by 2·y(P)·y(Q)/(p - q)², and
// (p - q)² is the denominator.
Fraction MeanOfSumAndDifference(const Fp2& a, const Fp2& p, const Fp2& q);
// The greater of x(P + Q) and x(P - Q), which fixes the sign of Q. Zero for
// p = q.
Fp2 GreaterOfSumAndDifference(Inverter& inverter, const Fp2& a, const Fp2& p,
                              const Fp2& q);

// Whether the curve is smooth and P and Q generate its ℓ^e-torsion. For ℓ = 2,
// Q must also lie above (0, 0), so that no P + [k]Q does.
Mask IsTorsionBasis(const Curve& curve, const Basis& basis, int ell);
// The same for a smaller power of ℓ.
Mask IsBasisOfOrder(const Curve& curve, const Basis& basis, PrimePower order);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_BASIS_H_
