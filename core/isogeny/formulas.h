// Implements the isogenies of degree 2, 3, 4 and 5 between Montgomery curves.
// Each object is one isogeny. Its constructor takes a generator (X : Z) of the
// isogeny's kernel, with t = X/Z, and replaces `curve` by the codomain.
// Evaluate maps a point, and Multiply multiplies a point by degree^times. The
// codomains' models are SIKE's, on which the bytes of a public key depend.

#ifndef ISOSIGN_CORE_ISOGENY_FORMULAS_H_
#define ISOSIGN_CORE_ISOGENY_FORMULAS_H_

#include "core/curve/formulas.h"

namespace isosign::kernel {

// An isogeny of degree 2, after Renes (2018). The kernel point must not be
// (0, 0).
template <class L>
class Isogeny2 {
 public:
  static void Multiply(Point<L>& out, const Point<L>& p, const Curve<L>& curve,
                       int times) {
    for (int i = 0; i < times; ++i) Double(out, i == 0 ? p : out, curve);
  }

  // A' = 2 - 4t². 1M + 1S.
  Isogeny2(Curve<L>& curve, const Point<L>& kernel) : k_(kernel) {
    SetProduct(curve.plus, k_.sum, kernel.z - kernel.x);
    SetSquare(curve.c4, kernel.z);
  }

  // x' = x(xt - 1)/(x - t). 4M.
  void Evaluate(Point<L>& p) const {
    const Cross<L> cross(Spread<L>(p), k_);
    SetProduct(p.x, p.x, cross.x);
    SetProduct(p.z, p.z, cross.z);
  }

 private:
  Spread<L> k_;
};

// An isogeny of degree 3, after Costello and Hisil (2017), appendix A.
template <class L>
class Isogeny3 {
 public:
  static void Multiply(Point<L>& out, const Point<L>& p, const Curve<L>& curve,
                       int times) {
    const auto minus = curve.plus - curve.c4;
    for (int i = 0; i < times; ++i) {
      Triple(out, i == 0 ? p : out, curve.plus, minus);
    }
  }

  // (A' + 2 : A' - 2) = ((1 - t)(1 + 3t)³ : (1 + t)(1 - 3t)³). 2M + 3S.
  Isogeny3(Curve<L>& curve, const Point<L>& kernel) : k_(kernel) {
    const auto s = Square(k_.sum);
    const auto d = Square(k_.difference);
    const auto xx4 = Square(Twice(kernel.x));
    SetProduct(curve.plus, s - xx4, Twice(s + xx4) - d);
    const auto minus = (d - xx4) * (Twice(d + xx4) - s);
    curve.c4 = Halve(curve.plus - minus);
  }

  // x' = x(xt - 1)²/(x - t)². 4M + 2S.
  void Evaluate(Point<L>& p) const {
    const Cross<L> cross(Spread<L>(p), k_);
    const auto x = Square(cross.x);
    const auto z = Square(cross.z);
    SetProduct(p.x, p.x, x);
    SetProduct(p.z, p.z, z);
  }

 private:
  Spread<L> k_;
};

// An isogeny of degree 4, after Costello and Hisil (2017), appendix A. The
// kernel point must not lie above (0, 0), that is, t must not be 1 or -1.
template <class L>
class Isogeny4 {
 public:
  static void Multiply(Point<L>& out, const Point<L>& p, const Curve<L>& curve,
                       int times) {
    Isogeny2<L>::Multiply(out, p, curve, 2 * times);
  }

  // A' = 4t⁴ - 2. 4S.
  Isogeny4(Curve<L>& curve, const Point<L>& kernel)
      : k_(kernel), zz4_(Square(Twice(kernel.z))) {
    SetSquare(curve.plus, Square(Twice(kernel.x)));
    SetSquare(curve.c4, zz4_);
  }

  // x' = -x(xt² + x - 2t)(xt - 1)² / ((x - t)²(2xt - t² - 1)). 6M + 2S.
  void Evaluate(Point<L>& p) const {
    const Spread<L> spread(p);
    const auto product = spread.sum * spread.difference;
    const Cross<L> cross(spread, k_);
    const auto w = product * zz4_;
    const auto x = Square(cross.x);
    const auto z = Square(cross.z);
    SetProduct(p.x, x + w, x);
    SetProduct(p.z, z - w, z);
  }

 private:
  Spread<L> k_;
  Lazy<L> zz4_;  // 4Z².
};

// An isogeny of degree 4 for a kernel point and a curve whose denominators, Z
// and 4C, have been divided out. It neither reads nor writes those two.
template <class L>
class AffineIsogeny4 {
 public:
  static void Multiply(Point<L>& out, const Point<L>& p, const Curve<L>& curve,
                       int times) {
    for (int i = 0; i < 2 * times; ++i) {
      Double(out, Spread<L>(i == 0 ? p : out), curve.plus);
    }
  }

  // Computes the same codomain as Isogeny4. 2S.
  AffineIsogeny4(Curve<L>& curve, const Point<L>& kernel) : t_(kernel.x) {
    SetSquare(curve.plus, Square(t_));
  }

  // Computes the same map as Isogeny4. 5M + 2S.
  void Evaluate(Point<L>& p) const {
    const Spread<L> spread(p);
    const auto w = spread.sum * spread.difference;
    const auto x = Square(p.x * t_ - p.z);
    const auto z = Square(p.z * t_ - p.x);
    SetProduct(p.x, x + w, x);
    SetProduct(p.z, z - w, z);
  }

 private:
  Lazy<L> t_;
};

// An isogeny of degree 5, after Costello and Hisil (2017), Theorem 1, with the
// codomain of Meyer and Reith (2018). Write t1 and t2 for the x of the
// generator and of its double.
template <class L>
class Isogeny5 {
 public:
  static void Multiply(Point<L>& out, const Point<L>& p, const Curve<L>& curve,
                       int times) {
    for (int i = 0; i < times; ++i) Quintuple(out, i == 0 ? p : out, curve);
  }

  // A' ± 2 is proportional to (A ± 2)⁵((t1 ± 1)(t2 ± 1))⁸. 10M + 8S.
  Isogeny5(Curve<L>& curve, const Point<L>& kernel)
      : k1_(kernel), k2_(Doubled(kernel, curve)) {
    const auto minus =
        Scale(curve.plus - curve.c4, k1_.difference * k2_.difference);
    curve.plus = Scale(curve.plus, k1_.sum * k2_.sum);
    curve.c4 = Halve(curve.plus - minus);
  }

  // x' = x((x·t1 - 1)(x·t2 - 1))² / ((x - t1)(x - t2))². 8M + 2S.
  void Evaluate(Point<L>& p) const {
    const Spread<L> spread(p);
    const Cross<L> first(spread, k1_);
    const Cross<L> second(spread, k2_);
    const auto x = first.x * second.x;
    const auto z = first.z * second.z;
    const auto xx = Square(x);
    const auto zz = Square(z);
    SetProduct(p.x, p.x, xx);
    SetProduct(p.z, p.z, zz);
  }

 private:
  static Point<L> Doubled(const Point<L>& p, const Curve<L>& curve) {
    Point<L> out;
    Double(out, p, curve);
    return out;
  }

  // Returns a⁵π⁸ = a(aπ²)⁴.
  template <int kBound>
  static Lazy<L> Scale(const Lazy<L, kBound>& a, const Lazy<L>& pi) {
    return a * Square(Square(a * Square(pi)));
  }

  Spread<L> k1_, k2_;
};

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_ISOGENY_FORMULAS_H_
