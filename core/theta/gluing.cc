#include "core/theta/gluing.h"

#include <utility>

#include "core/curve/join.h"
#include "core/curve/multiples.h"
#include "core/theta/kernels.h"

namespace isosign::theta {
namespace {

// A point of the product of the two curves.
using Couple = std::array<Point, 2>;

// The matrix g of a point of order 4, which translates by the point's double.
// It is [[a, b], [c, -a]] divided by `scale`.
struct Translation {
  static Translation Of(const Point& point) {
    const Fp2 xx = Square(point.x);
    const Fp2 zz = Square(point.z);
    const Fp2 xz2 = Twice(point.x * point.z);
    const Mask above_origin = IsEqual(xx, zz);
    return {.a = Select(above_origin, xx - zz, xx + zz),
            .b = Select(above_origin, point.x, -xz2),
            .c = Select(above_origin, point.x, xz2),
            .scale = Select(above_origin, point.z, xx - zz)};
  }

  // Returns the row (u, v) times the matrix, without the division by `scale`.
  std::array<Fp2, 2> Apply(const Fp2& u, const Fp2& v) const {
    return {u * a + v * c, u * b - v * a};
  }

  Fp2 a, b, c, scale;
};

// These two multiply a row of N by g ⊗ 1 and by 1 ⊗ g, without the division by
// g's scale. A row has the shape of a theta point.
ThetaPoint OnFirstCurve(const ThetaPoint& row, const Translation& g) {
  auto [x, z] = g.Apply(row.x, row.z);
  auto [y, t] = g.Apply(row.y, row.t);
  return {std::move(x), std::move(y), std::move(z), std::move(t)};
}

ThetaPoint OnSecondCurve(const ThetaPoint& row, const Translation& g) {
  auto [x, y] = g.Apply(row.x, row.y);
  auto [z, t] = g.Apply(row.z, row.t);
  return {std::move(x), std::move(y), std::move(z), std::move(t)};
}

ThetaPoint Scale(const ThetaPoint& p, const Fp2& factor) {
  return {p.x * factor, p.y * factor, p.z * factor, p.t * factor};
}

// Returns row·(1 + g ⊗ g'), up to a factor.
ThetaPoint Symmetrize(const ThetaPoint& row,
                      const std::array<Translation, 2>& g) {
  const ThetaPoint kept = Scale(row, g[0].scale * g[1].scale);
  const ThetaPoint moved = OnSecondCurve(OnFirstCurve(row, g[0]), g[1]);
  return {kept.x + moved.x, kept.y + moved.y, kept.z + moved.z,
          kept.t + moved.t};
}

// Returns the inverse coordinate by coordinate, up to a common factor.
ThetaPoint Inverse(const ThetaPoint& p) {
  const Fp2 xy = p.x * p.y;
  const Fp2 zt = p.z * p.t;
  return {zt * p.y, zt * p.x, xy * p.t, xy * p.z};
}

// The rows of the change of coordinates N.
using Rows = std::array<ThetaPoint, 4>;

// Computes N from two couples of order 4 that lie above the gluing's kernel.
Rows ChangeOfCoordinates(const Couple& k1, const Couple& k2) {
  const Field& field = k1[0].x.field();
  const std::array g1 = {Translation::Of(k1[0]), Translation::Of(k1[1])};
  const std::array g2 = {Translation::Of(k2[0]), Translation::Of(k2[1])};
  const Fp2 zero = Fp2::Constant(field, 0);
  const ThetaPoint n0 = Symmetrize(
      Symmetrize({Fp2::Constant(field, 1), zero, zero, zero}, g1), g2);
  const ThetaPoint n1 = OnSecondCurve(n0, g2[1]);
  // Multiply each row by the scales that it lacks, so that all four share one
  // factor.
  return {Scale(n0, g1[0].scale * g2[1].scale), Scale(n1, g1[0].scale),
          Scale(OnFirstCurve(n0, g1[0]), g2[1].scale), OnFirstCurve(n1, g1[0])};
}

// N, in the layout of the arithmetic kernels.
class Coordinates {
 public:
  explicit Coordinates(const Rows& rows)
      : field_(rows[0].x.field()),
        point_limbs_(ThetaPoint::GroupLimbs(field_)),
        matrices_(4 * point_limbs_ * field_.groups()) {
    for (size_t g = 0; g < field_.groups(); ++g) {
      for (size_t i = 0; i < rows.size(); ++i) {
        rows[i].ReadGroup(g, matrices_.data() + (4 * g + i) * point_limbs_);
      }
    }
  }

  // Returns G(u, v) ⋆ scale, where G(u, v) = H(N·u ⋆ N·v).
  ThetaPoint Glue(const Couple& u, const Couple& v,
                  const ThetaPoint& scale) const {
    ThetaPoint out = ThetaPoint::Undefined(field_);
    LimbBuffer limbs(4 * point_limbs_);
    // A couple has as many limbs as a theta point.
    const auto at = [&](size_t i) { return limbs.data() + i * point_limbs_; };
    for (size_t g = 0; g < field_.groups(); ++g) {
      for (size_t side = 0; side < 2; ++side) {
        u[side].ReadGroup(g, at(1) + side * point_limbs_ / 2);
        v[side].ReadGroup(g, at(2) + side * point_limbs_ / 2);
      }
      scale.ReadGroup(g, at(3));
      field_.kernels().theta->glue(
          at(0), matrices_.data() + 4 * g * point_limbs_, at(1), at(2), at(3));
      out.WriteGroup(g, at(0));
    }
    return out;
  }

 private:
  Field field_;
  size_t point_limbs_;
  LimbBuffer matrices_;
};

// A multiple U of T, which is T₁ or T₂, together with U - T.
struct Multiple {
  Couple point;
  Couple neighbor;
};

// Returns the multiples of T at the given heights. `x` holds T's affine
// x-coordinates. In both columns, the two curves are joined.
std::vector<Multiple> Descend(const Fp2& a24, const Fp2& x,
                              std::span<const int> heights) {
  WithNeighbor pair = WithNeighbor::Start(x);
  std::vector<Multiple> multiples;
  for (int reached = heights.front(); const int height : heights) {
    pair = DoubleWithNeighbor(a24, x, std::move(pair), reached - height);
    reached = height;
    multiples.push_back({Halves(pair.multiple), Halves(pair.neighbor)});
  }
  return multiples;
}

// Takes apart a column of four points: the multiples of T₁ and T₂ on the first
// curve, and then those on the second. Returns the couple of T₁ and that of T₂.
std::array<Couple, 2> CouplesOf(const Point& joined) {
  const Couple curves = Halves(joined);
  auto [first1, first2] = Halves(curves[0]);
  auto [second1, second2] = Halves(curves[1]);
  return {Couple{std::move(first1), std::move(second1)},
          Couple{std::move(first2), std::move(second2)}};
}

// Returns the images under the gluing φ of all the multiples except the last,
// K. `inverse_of_last` is 1/φ(K).
std::vector<ThetaPoint> MapMultiples(const Coordinates& coordinates,
                                     const std::vector<Multiple>& multiples,
                                     const ThetaPoint& inverse_of_last) {
  const Couple& t = multiples.front().point;
  // Returns φ(U) ⋆ φ(T) ⋆ scale.
  const auto times_t = [&](const Multiple& u, const ThetaPoint& scale) {
    const Couple sum = {Add(u.point[0], t[0], u.neighbor[0]),
                        Add(u.point[1], t[1], u.neighbor[1])};
    return coordinates.Glue(sum, u.neighbor, scale);
  };
  std::vector<ThetaPoint> images = {times_t(multiples.back(), inverse_of_last)};
  const ThetaPoint inverse_of_t = Inverse(images.front());
  for (size_t i = 1; i + 1 < multiples.size(); ++i) {
    images.push_back(times_t(multiples[i], inverse_of_t));
  }
  return images;
}

}  // namespace

Gluing Glue(Inverter& inverter, const std::array<Side, 2>& domain,
            std::span<const int> heights, std::span<const Point> carried) {
  const Field& field = domain[0].a.field();
  const Mask all(field, true);
  GluingChecks checks = {all, all, all, all};

  // T₁ and T₂ are joined throughout, and for doublings so are the two curves.
  const auto [p1, p2, q1, q2] =
      inverter.Divide(checks.exact_orders, X(domain[0].t1), X(domain[1].t1),
                      X(domain[0].t2), X(domain[1].t2));
  const Fp2 first_a = Join(domain[0].a, domain[0].a);
  const Fp2 second_a = Join(domain[1].a, domain[1].a);
  const Fp2 a24 = A24(Join(first_a, second_a));
  const Fp2 x = Join(Join(p1, q1), Join(p2, q2));
  const std::vector<Multiple> multiples = Descend(a24, x, heights);
  const Couple& k = multiples.back().point;
  const Point twice_k = DoubleAffine(a24, Join(k[0], k[1]), 1);
  const std::array order_four = CouplesOf(twice_k);
  const std::array order_two = CouplesOf(DoubleAffine(a24, twice_k, 1));
  for (size_t side = 0; side < 2; ++side) {
    const Curve curve = Curve::WithCoefficient(domain[side].a);
    checks.exact_orders &= HasPrimeOrder(curve, order_two[0][side], 2) &
                           HasPrimeOrder(curve, order_two[1][side], 2);
    checks.independent &= ~HaveSameX(order_two[0][side], order_two[1][side]);
  }

  const Rows n = ChangeOfCoordinates(order_four[0], order_four[1]);
  const Coordinates joined(
      {Join(n[0], n[0]), Join(n[1], n[1]), Join(n[2], n[2]), Join(n[3], n[3])});
  const Fp2 one = Fp2::Constant(k[0].x.field(), 1);
  const std::array glued = Halves(joined.Glue(k, k, {one, one, one, one}));
  const auto& [x1, y1, z1, t1] = glued[0];
  const auto& [x2, y2, z2, t2] = glued[1];
  checks.isotropic = t1.IsZero() & t2.IsZero();
  const Fp2 x1z2 = x1 * z2;
  const Fp2 z1x2 = z1 * x2;
  const Fp2 x1y2 = x1 * y2;
  const Fp2 y1x2 = y1 * x2;
  checks.generic = ~(x1z2 * z1x2 * y1).IsZero();

  const ThetaPoint inverse_of_k =
      Join(ThetaPoint{z1x2, z1x2, x1z2, x1z2}, {x1y2, y1x2, x1y2, y1x2});
  Gluing gluing = {.checks = std::move(checks)};
  for (const ThetaPoint& image :
       MapMultiples(joined, multiples, inverse_of_k)) {
    gluing.multiples.push_back(Halves(image));
  }
  if (carried.empty()) return gluing;

  const Coordinates coordinates(n);
  const ThetaPoint inverse_of_null = {y1 * z2, x1z2, y1x2,
                                      Fp2::Constant(field, 0)};
  for (const Point& point : carried) {
    const Couple couple = {point, Identity(field)};
    gluing.images.push_back(coordinates.Glue(couple, couple, inverse_of_null));
  }
  return gluing;
}

}  // namespace isosign::theta
