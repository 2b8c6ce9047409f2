#include "core/curve/basis.h"

#include "core/field/roots.h"

namespace isosign {
namespace {

constexpr Element StoredBasis::* kMembers[] = {&StoredBasis::p, &StoredBasis::q,
                                               &StoredBasis::difference};

}  // namespace

Secret Encode(const Prime& prime, const StoredBasis& basis) {
  Secret out;
  for (const auto member : kMembers) {
    out.Append(Encode(prime, basis.*member).Expose());
  }
  return out;
}

std::optional<StoredBasis> ReadBasis(const Prime& prime, ByteReader& reader) {
  StoredBasis basis;
  for (const auto member : kMembers) {
    const std::optional<Element> x = ReadElement(prime, reader);
    if (!x) return std::nullopt;
    basis.*member = *x;
  }
  return basis;
}

Basis Basis::Load(const Field& field, std::span<const StoredBasis> stored) {
  std::vector<Point> points;
  for (const auto member : kMembers) {
    SecretVector<Element> xs;
    for (const StoredBasis& basis : stored) xs.push_back(basis.*member);
    points.push_back(Point::Affine(Fp2(field, xs)));
  }
  return FromPoints(points);
}

Basis Basis::Broadcast(const Field& field, const StoredBasis& stored) {
  return {Point::Affine(Fp2::Broadcast(field, stored.p)),
          Point::Affine(Fp2::Broadcast(field, stored.q)),
          Point::Affine(Fp2::Broadcast(field, stored.difference))};
}

SecretVector<StoredBasis> AffineBasis::Values() const {
  const SecretVector<Element> ps = p.Values();
  const SecretVector<Element> qs = q.Values();
  const SecretVector<Element> differences = difference.Values();
  SecretVector<StoredBasis> out;
  for (size_t i = 0; i < ps.size(); ++i) {
    out.push_back({ps[i], qs[i], differences[i]});
  }
  return out;
}

// A = (pq + pr + qr - 1)²/4pqr - p - q - r.
Fraction CoefficientThrough(const Basis& basis) {
  const Fp2& p = basis.p.x;
  const Fp2& q = basis.q.x;
  const Fp2& r = basis.difference.x;
  const Fp2 pq = p * q;
  const Fp2 denominator = Twice(Twice(pq * r));
  return {Square(pq + (p + q) * r - 1) - (p + q + r) * denominator,
          denominator};
}

Fraction MeanOfSumAndDifference(const Fp2& a, const Fp2& p, const Fp2& q) {
  const Fp2 pq = p * q;
  return {(pq + 1) * (p + q) + Twice(a * pq), Square(p - q)};
}

Fp2 GreaterOfSumAndDifference(Inverter& inverter, const Fp2& a, const Fp2& p,
                              const Fp2& q) {
  auto [mean, scale] = MeanOfSumAndDifference(a, p, q);
  inverter.Invert({&scale});
  const Fp2 offset = Twice(SquareRoot(YSquared(a, p) * YSquared(a, q)));
  const Fp2 first = (mean + offset) * scale;
  const Fp2 second = (mean - offset) * scale;
  return Select(IsLess(first, second), second, first);
}

Mask IsTorsionBasis(const Curve& curve, const Basis& basis, int ell) {
  return IsBasisOfOrder(curve, basis, curve.field().prime().FullPower(ell));
}

Mask IsBasisOfOrder(const Curve& curve, const Basis& basis, PrimePower order) {
  const int ell = order.ell;
  const Point p = BaseOfOrder(curve, basis.p, order);
  const Point q = BaseOfOrder(curve, basis.q, order);
  // Up to sign, a group of order 2 or 3 has one generator, and one of order 5
  // has two.
  Mask independent = ~HaveSameX(p, q);
  if (ell == 2) independent &= q.x.IsZero();
  if (ell == 5) independent &= ~HaveSameX(p, MultiplyByPower(curve, q, 2, 1));
  // IsSmooth is redundant: a singular curve's group is cyclic, so it has no
  // independent points. It is checked anyway, so that the reader need not
  // extend that argument to the singular point itself.
  return IsSmooth(curve) & HasPrimeOrder(curve, p, ell) &
         HasPrimeOrder(curve, q, ell) & independent;
}

}  // namespace isosign
