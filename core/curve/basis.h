// Represents a basis (P, Q) of the ℓ^e-torsion by three x-coordinates, and
// encodes and checks such bases.

#ifndef ISOSIGN_CORE_CURVE_BASIS_H_
#define ISOSIGN_CORE_CURVE_BASIS_H_

#include <optional>
#include <span>
#include <vector>

#include "core/curve/curve.h"

namespace isosign {

// The coordinates x(P), x(Q) and x(P - Q) of one round's basis, as they are
// stored outside a batch.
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

// Encodes a basis as SIKE does a public key: the three elements in order.
Secret Encode(const Prime& prime, const StoredBasis& basis);
// Reads what Encode writes. Returns nullopt if ReadElement fails. It does not
// check that the points form a basis.
std::optional<StoredBasis> ReadBasis(const Prime& prime, ByteReader& reader);

// The points P, Q and P - Q, for each round of a batch.
struct Basis {
  // Load takes one stored basis for each round, and Broadcast takes one for all
  // rounds. Both return points with Z = 1.
  static Basis Load(const Field& field, std::span<const StoredBasis> stored);
  static Basis Broadcast(const Field& field, const StoredBasis& stored);
  // Returns the basis made of the three points that start at index `first`.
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

// Returns the coefficient A of the one curve on which the basis has the
// coordinates x(P), x(Q) and x(P - Q). The points must have Z = 1. See
// Costello, Longa and Naehrig, remark 4.
Fraction CoefficientThrough(const Basis& basis);

// Returns (x(P + Q) + x(P - Q))/2 for the points with the x-coordinates p and
// q, on the curve with coefficient `a`. The fraction's denominator is (p - q)².
// x(P - Q) exceeds the result by 2·y(P)·y(Q)/(p - q)².
Fraction MeanOfSumAndDifference(const Fp2& a, const Fp2& p, const Fp2& q);
// Returns the greater of x(P + Q) and x(P - Q), or zero if p = q. Taking it as
// x(P - Q) fixes the sign of Q.
Fp2 GreaterOfSumAndDifference(Inverter& inverter, const Fp2& a, const Fp2& p,
                              const Fp2& q);

// Returns the rounds in which the curve is smooth and P and Q generate its
// ℓ^e-torsion. For ℓ = 2, Q must also lie above (0, 0), so that no P + [k]Q
// does.
Mask IsTorsionBasis(const Curve& curve, const Basis& basis, int ell);
// Does what IsTorsionBasis does, for an `order` that may be a smaller power of
// ℓ.
Mask IsBasisOfOrder(const Curve& curve, const Basis& basis, PrimePower order);

}  // namespace isosign

#endif  // ISOSIGN_CORE_CURVE_BASIS_H_
