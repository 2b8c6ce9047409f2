#include "core/theta/splitting.h"

namespace isosign::theta {
namespace {

// Returns the coordinates (a·a', b·a', a·b', b·b') of the pair
// ((a : b), (a' : b')).
ThetaPoint InProductCoordinates(const ThetaPoint& p) {
  return {p.x + p.z, p.y + p.t, p.y - p.t, p.x - p.z};
}

// Returns `first`, or `second` where `first` is (0 : 0). The two are scalings
// of the same projective point.
CurvePoint EitherMultiple(const CurvePoint& first, const CurvePoint& second) {
  const Mask vanishes = first.a.IsZero() & first.b.IsZero();
  return {Select(vanishes, second.a, first.a),
          Select(vanishes, second.b, first.b)};
}

Mask IsSmooth(const CurvePoint& null) {
  return ~(null.a * null.b).IsZero() &
         ~IsEqual(Square(Square(null.a)), Square(Square(null.b)));
}

}  // namespace

Splitting Split(const ThetaPoint& null, std::span<const ThetaPoint> points) {
  const auto [a, b, c, d] = InProductCoordinates(null);
  // In a product whose a, b and c are not zero, neither is d.
  Splitting splitting = {
      .factors = {{{.null = {a, b}}, {.null = {a, c}}}},
      .checks = {.is_product = IsEqual(a * d, b * c),
                 .smooth = IsSmooth({a, b}) & IsSmooth({a, c})}};
  for (const ThetaPoint& point : points) {
    const auto [x, y, z, t] = InProductCoordinates(point);
    splitting.factors[0].images.push_back(EitherMultiple({x, y}, {z, t}));
    splitting.factors[1].images.push_back(EitherMultiple({x, z}, {y, t}));
  }
  return splitting;
}

}  // namespace isosign::theta
