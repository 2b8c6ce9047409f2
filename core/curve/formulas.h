// Implements x-only arithmetic on the Montgomery curve y² = x³ + (A/C)x² + x,
// written once for every prime and backend. Costs count products M and squares
// S in Fp². Outputs may alias inputs unless a formula says otherwise.

#ifndef ISOSIGN_CORE_CURVE_FORMULAS_H_
#define ISOSIGN_CORE_CURVE_FORMULAS_H_

#include "core/field/lazy.h"

namespace isosign::kernel {

// A point with x = X/Z. The identity is (X : 0). (0 : 0) is not a point, and
// the formulas map it to itself.
template <class L>
struct Point {
  Lazy<L> x, z;
};

template <class L>
struct Curve {
  Lazy<L> plus;  // A + 2C.
  Lazy<L> c4;    // 4C.
};

// A point in the form (X + Z : X - Z), from which every formula starts. Its
// ratio is the reciprocal of the y-coordinate on the birational Edwards curve.
template <class L>
struct Spread {
  explicit Spread(const Point<L>& p) : sum(p.x + p.z), difference(p.x - p.z) {}

  Lazy<L, 4> sum, difference;
};

// The pair (2(X·X' - Z·Z') : 2(X·Z' - Z·X')) of two points, up to sign. Two
// formulas share it: the sum of the points, and the image of one point under an
// isogeny that has the other in its kernel. 2M.
template <class L>
struct Cross {
  Cross(const Spread<L>& p, const Spread<L>& q)
      : Cross(p.difference * q.sum, p.sum * q.difference) {}
  Cross(const Lazy<L>& u, const Lazy<L>& v) : x(u + v), z(u - v) {}

  Lazy<L, 4> x, z;
};

// Doubles a point: x(2P) = (x² - 1)² / 4x(x² + Ax + 1), after Montgomery
// (1987). 4M + 2S.
template <class L>
void Double(Point<L>& out, const Point<L>& p, const Curve<L>& curve) {
  const Spread<L> spread(p);
  const auto s = Square(spread.sum);
  const auto d = Square(spread.difference);
  const auto xz4 = s - d;
  const auto cd = curve.c4 * d;
  const auto quadratic = curve.plus * xz4 + cd;  // 4C(X² + AXZ + Z²)
  SetProduct(out.x, cd, s);
  SetProduct(out.z, quadratic, xz4);
}

// Doubles a point on an affine curve, with a24 = (A + 2)/4. 3M + 2S.
template <class L>
void Double(Point<L>& out, const Spread<L>& spread, const Lazy<L>& a24) {
  const auto s = Square(spread.sum);
  const auto d = Square(spread.difference);
  const auto xz4 = s - d;
  const auto quadratic = a24 * xz4 + d;
  SetProduct(out.x, s, d);
  SetProduct(out.z, quadratic, xz4);
}

// Computes P + Q from the Cross of P and Q and from P - Q, by
// x(P + Q) · x(P - Q) = ((x_P·x_Q - 1) / (x_P - x_Q))². Gives (0 : 0) if P - Q
// is the identity or (0, 0). `out` must not be `difference`. 2M + 2S, not
// counting the Cross.
template <class L>
void Add(Point<L>& out, const Cross<L>& pq, const Point<L>& difference) {
  const auto x = Square(pq.x);
  const auto z = Square(pq.z);
  SetProduct(out.x, x, difference.z);
  SetProduct(out.z, z, difference.x);
}

// Triples a point. With s = (X + Z)², d = (X - Z)², u = (A + 2C)s and
// v = (A - 2C)d, x(3P) = x · ((vd - us + w) / (vd - us - w))², where
// w = 2(X² - Z²)(u - v). See Costello and Hisil (2017), appendix A. 7M + 5S.
template <class L>
void Triple(Point<L>& out, const Point<L>& p, const Lazy<L>& plus,
            const Lazy<L, 4>& minus) {
  const Spread<L> spread(p);
  const auto s = Square(spread.sum);
  const auto d = Square(spread.difference);
  const auto xx4 = Square(Twice(p.x));
  const auto u = plus * s;
  const auto v = minus * d;
  const auto w = (xx4 - s - d) * (u - v);
  const auto t = v * d - u * s;
  const auto x = Square(t + w);
  const auto z = Square(t - w);
  SetProduct(out.x, x, p.x);
  SetProduct(out.z, z, p.z);
}

// Computes 5P as 3P + 2P, and so gives (0 : 0) if P is the identity or (0, 0).
// 12M + 6S.
template <class L>
void Quintuple(Point<L>& out, const Point<L>& p, const Curve<L>& curve) {
  Point<L> p2, p3;
  Double(p2, p, curve);
  const Spread<L> twice(p2);
  Add(p3, Cross<L>(twice, Spread<L>(p)), p);
  const Point<L> difference = p;
  Add(out, Cross<L>(twice, Spread<L>(p3)), difference);
}

// The state of the right-to-left ladder for P + [k]Q (Faz-Hernández, López,
// Ochoa-Jiménez and Rodríguez-Henríquez, 2017). Before bit i, `q` is [2^i]Q,
// and u and v are R = P + [k mod 2^i]Q and R - q: u is R if the bit is 1.
template <class L>
struct Ladder {
  Point<L> u, v, q;
};

template <class L>
void Swap(Point<L>& a, Point<L>& b, unsigned lanes) {
  Swap(a.x, b.x, lanes);
  Swap(a.z, b.z, lanes);
}

// Runs one iteration of the ladder: swaps u and v in the lanes of `swap`, adds
// q to u, and doubles q. The curve is affine: a24 = (A + 2)/4. 7M + 4S.
template <class L>
void LadderStep(Ladder<L>& state, const Lazy<L>& a24, unsigned swap) {
  Swap(state.u, state.v, swap);
  const Spread<L> q(state.q);
  Add(state.u, Cross<L>(Spread<L>(state.u), q), state.v);
  Double(state.q, q, a24);
}

// Runs one iteration of the ladder for a Q that is known in advance. `mu` is
// (x + 1)/(x - 1) for the x of [2^i]Q, and `q` is left alone. 3M + 2S.
template <class L>
void FixedLadderStep(Ladder<L>& state, const Lazy<L>& mu, unsigned swap) {
  Swap(state.u, state.v, swap);
  const Spread<L> u(state.u);
  const auto scaled = u.difference * mu;
  const auto x = Square(scaled + u.sum);
  const auto z = Square(scaled - u.sum);
  SetProduct(state.u.x, x, state.v.z);
  SetProduct(state.u.z, z, state.v.x);
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_CURVE_FORMULAS_H_
