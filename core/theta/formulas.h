// Implements abelian surfaces in theta coordinates of level 2, and their
// (2,2)-isogenies, written once for every prime, backend and layout. "The
// chain" in docs/specifications/sqisign.md has the formulas and their notation.
// Costs count products M and squares S in Fp², in the wide layout.
//
// A *layout* is a way to place theta points in the lanes. wide_layout.h and
// spread_layout.h each define a type of point, with these functions:
//
//   Hadamard(p)           The Hadamard transform H.
//   Square(p)             S(p), which has the square of each coordinate.
//   SetProduct(out, p, q) p ⋆ q, the product coordinate by coordinate.
//   Pick<i, ...>(p, q)    Up to four coordinates. Those of q count from 4.
//   Assign(out, picked)   Stores four picked coordinates.
//   HasZero<i, ...>(p)    The rounds in which one of these coordinates is zero.
//   Differ<i, j>(p)       The rounds in which these two coordinates differ.
//   MapPair(pair, map)    The results of `map` for two consecutive points.
//
// It also defines T::Constant, a point that is prepared to be the second factor
// of many products.

#ifndef ISOSIGN_CORE_THETA_FORMULAS_H_
#define ISOSIGN_CORE_THETA_FORMULAS_H_

#include "core/curve/formulas.h"
#include "core/theta/kernels.h"
#include "core/theta/spread_layout.h"
#include "core/theta/wide_layout.h"

namespace isosign::kernel {

// Returns p ⋆ q.
template <class T, class P, class Q>
T Product(const P& p, const Q& q) {
  T out;
  SetProduct(out, p, q);
  return out;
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
    const Theta<L> column = {{u.first.x * u.second.x, u.first.x * u.second.z,
                              u.first.z * u.second.x, u.first.z * u.second.z}};
    const auto times_row = [&](int row) {
      const auto terms = Product<Theta<L>>(rows[row], column);
      return (terms[0] + terms[1]) + (terms[2] + terms[3]);
    };
    return {{times_row(0), times_row(1), times_row(2), times_row(3)}};
  }

  Theta<L> rows[4];
};

// Computes H(N·u ⋆ N·v) ⋆ scale. 48M.
template <class L>
void Glue(Theta<L>& out, const GluingMatrix<L>& matrix, const Couple<L>& u,
          const Couple<L>& v, const Theta<L>& scale) {
  SetProduct(out, Hadamard(Product<Theta<L>>(matrix.Apply(u), matrix.Apply(v))),
             scale);
}

// The codomain of one (2,2)-isogeny. Its constants also describe the isogeny
// itself. `T` is the type of a point in some layout.
template <class T>
class Surface {
 public:
  // Computes the codomain from two points of order 8 that lie above the
  // isogeny's kernel. Returns the rounds that fail a check. 11M + 8S.
  IsogenyFaults SetCodomain(const T* kernel) {
    const auto [p1, p2] = MapPair(
        kernel, [](const T& k) { return Hadamard(Square(Hadamard(k))); });
    // This is (y₁t₂, x₁z₂, x₂y₂).
    const T pairs =
        Product<T>(Pick<y1, x1, x2>(p1, p2), Pick<t2, z2, y2>(p1, p2));
    const T inverse = Product<T>(Pick<x1, y1, x1, y1>(pairs, pairs),
                                 Pick<z2, t2, x2, y2>(p1, p2));
    inverse_.Set(inverse);
    // The first two of these begin the null point. The other two are equal if
    // the kernel is isotropic.
    const T rest = Product<T>(Pick<z1, z1, z2, t2>(pairs, inverse), p1);
    Assign(null_, Pick<x1, y1, t2, z2>(rest, inverse));
    // The last two coordinates of `inverse` are the products of the six values
    // that must not be zero.
    return {.degenerate = HasZero<z1, t1>(inverse),
            .not_isotropic = Differ<z1, t1>(rest)};
  }

  // Maps a point of the domain to this surface. 4M + 4S.
  void Evaluate(T& p) const {
    SetProduct(p, Hadamard(Square(Hadamard(p))), inverse_);
  }

  // Returns the rounds in which Double would fail. 2M + 4S. If `will_double` is
  // set, it also computes the constant that only Double needs, with 4M more.
  unsigned Prepare(bool will_double) {
    const auto p = Hadamard(Square(null_));
    // This is (zt, xy).
    const T pairs = Product<T>(Pick<z1, x1>(p, p), Pick<t1, y1>(p, p));
    if (will_double) {
      inverse_of_squares_.Set(Product<T>(Pick<x1, x1, y1, y1>(pairs, pairs),
                                         Pick<y1, x1, t1, z1>(p, p)));
    }
    return HasZero<x1, y1>(pairs);
  }

  // Doubles a point of this surface. Prepare(true) must have been called. 8M +
  // 8S.
  void Double(T& out, const T& p) const {
    SetProduct(
        out,
        Hadamard(Product<T>(Square(Hadamard(Square(p))), inverse_of_squares_)),
        inverse_);
  }

 private:
  // The names of the coordinates of Pick's first argument, and of its second.
  enum { x1, y1, z1, t1, x2, y2, z2, t2 };

  T null_;                                   // The null point O.
  typename T::Constant inverse_;             // 1/O.
  typename T::Constant inverse_of_squares_;  // 1/H(S(O)).
};

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_THETA_FORMULAS_H_
