#include "core/torsion/pairing.h"

#include <utility>

#include "core/base/check.h"
#include "core/field/roots.h"

namespace isosign {
namespace {

// Runs Miller's loop from a point T, without an inversion or a Z-coordinate.
// Each iteration changes coordinates so that the current multiple of T is
// (0, y), on
//
//   Y² = X³ + bX² + mX + y².
//
// With ψ₂ = 2y and ψ₃ = bψ₂² - m², the tangent there has the slope m/ψ₂, and
// [2]T has X = -ψ₃/ψ₂². The next coordinates are scaled by ψ₂ or ψ₃, which
// clears the denominators; the constants that this puts into f cancel from one
// iteration to the next. Factors in Fp vanish in the final power, so a
// conjugate stands for an inverse.
class MillerLoop {
 public:
  MillerLoop(const Fp2& a, const SignedPoint& t,
             std::span<const SignedPoint> others)
      : b_(3 * t.x + a), m_((b_ + a) * t.x + 1), y_(t.y) {
    for (const SignedPoint& other : others) {
      targets_.push_back({other.x - t.x, other.y, Fp2::Constant(a.field(), 1)});
    }
  }

  void Double() {
    const Fp2 psi2 = Twice(y_);
    const Fp2 psi2_squared = Square(psi2);
    const Fp2 minus_psi3 = Square(m_) - b_ * psi2_squared;
    for (Target& target : targets_) {
      target.f = Square(std::move(target.f)) * Tangent(psi2, target);
    }
    ChangeCoordinates(psi2, psi2_squared, minus_psi3, m_ * minus_psi3);
  }

  // Triples the current multiple. The two lines and the vertical between them
  // are one parabola (Eisenträger, Lauter and Montgomery, 2003).
  void Triple() {
    const Fp2 psi2 = Twice(y_);
    const Fp2 psi2_squared = Square(psi2);
    const Fp2 psi3 = b_ * psi2_squared - Square(m_);
    for (Target& target : targets_) {
      target.f = Cube(target.f) * (Square(target.x) * psi3 +
                                   Tangent(psi2, target) * psi2_squared);
    }
    const Fp2 m_psi3 = m_ * psi3;
    const Fp2 u = Square(psi2_squared) - m_psi3;
    const Fp2 v = u - m_psi3;
    ChangeCoordinates(psi3, Square(psi3), v * psi2_squared, v * u * psi2);
  }

  // Runs the last iteration, from a multiple of order ℓ, and returns the value
  // of f at each target. The last line is a vertical, or the tangent at a flex.
  std::vector<Fp2> Finish(int ell) const {
    const Fp2 psi2 = Twice(y_);
    std::vector<Fp2> values;
    values.reserve(targets_.size());
    for (const Target& target : targets_) {
      values.push_back(
          RaiseToPower(target.f, ell, 1) *
          (ell == 2 ? target.x : Tangent(psi2, target) * Conjugate(psi2)));
    }
    return values;
  }

 private:
  // A point at which the function is evaluated, and the value so far.
  struct Target {
    Fp2 x, y, f;
  };

  // Returns ψ₂ times the tangent's equation, evaluated at `target`.
  Fp2 Tangent(const Fp2& psi2, const Target& target) const {
    return (y_ - target.y) * psi2 + m_ * target.x;
  }

  // Scales X by s² and Y by s³, after which the next multiple is at
  // (shift, -y - rise). Then moves it to X = 0, and divides by its vertical.
  void ChangeCoordinates(const Fp2& s, const Fp2& s2, const Fp2& shift,
                         const Fp2& rise) {
    const Fp2 s3 = s2 * s;
    const Fp2 scaled_b = b_ * s2;
    b_ = Twice(shift) + shift + scaled_b;
    m_ = Square(s2) * m_ + (scaled_b + b_) * shift;
    y_ = -(y_ * s3 + rise);
    for (Target& target : targets_) {
      target.x *= s2;
      target.x -= shift;
      target.y *= s3;
      target.f *= Conjugate(target.x);
    }
  }

  Fp2 b_, m_, y_;
  std::vector<Target> targets_;
};

// Returns value^exponent, for a public exponent of at least 1.
Fp2 RaiseToConstant(const Fp2& value, uint64_t exponent) {
  if (exponent == 1) return value;
  const Fp2 even = Square(RaiseToConstant(value, exponent / 2));
  return exponent % 2 == 1 ? even * value : even;
}

}  // namespace

SignedPoint Lift(Inverter& inverter, const Fp2& a, const Point& point) {
  Mask finite(a.field(), true);
  const auto [x] = inverter.Divide(finite, X(point));
  return {x, SquareRoot(YSquared(a, x))};
}

std::array<SignedPoint, 2> Lift(Inverter& inverter, const Fp2& a,
                                const Basis& basis) {
  Mask defined(a.field(), true);
  const auto [p, q, difference] =
      inverter.Divide(defined, X(basis.p), X(basis.q), X(basis.difference));
  const Fp2 p_y = SquareRoot(YSquared(a, p));
  const Fraction mean = MeanOfSumAndDifference(a, p, q);
  const auto [q_y] = inverter.Divide(
      defined,
      Fraction{difference * mean.denominator - mean.numerator, Twice(p_y)});
  return {{{p, p_y}, {q, q_y}}};
}

std::vector<Fp2> TatePairings(Inverter& inverter, const Fp2& a, int ell,
                              const SignedPoint& point,
                              std::span<const SignedPoint> others) {
  return TatePairingsOfOrder(inverter, a, a.field().prime().FullPower(ell),
                             point, others);
}

std::vector<Fp2> TatePairingsOfOrder(Inverter& inverter, const Fp2& a,
                                     PrimePower order, const SignedPoint& point,
                                     std::span<const SignedPoint> others) {
  const Prime& prime = a.field().prime();
  const int ell = order.ell;
  ISOSIGN_CHECK(prime.HasTorsion(order) && ell != 5);
  MillerLoop loop(a, point, others);
  for (int i = 1; i < order.exponent; ++i) {
    ell == 2 ? loop.Double() : loop.Triple();
  }
  std::vector<Fp2> values = loop.Finish(ell);

  std::vector<Fp2> inverses = values;
  std::vector<Fp2*> pointers;
  pointers.reserve(inverses.size());
  for (Fp2& inverse : inverses) pointers.push_back(&inverse);
  inverter.Invert(pointers);

  const Fp2 one = Fp2::Constant(a.field(), 1);
  for (size_t i = 0; i < values.size(); ++i) {
    // The lines meet the curve only in multiples of `point`. So a zero means
    // that the other point is one of those, and their pairing is 1.
    Fp2 power = Select(values[i].IsZero(), one,
                       Conjugate(values[i]) * inverses[i]);  // f^(p - 1)
    for (const int other : {2, 3, 5}) {
      const int done = other == ell ? order.exponent : 0;
      power =
          RaiseToPower(std::move(power), other, prime.Exponent(other) - done);
    }
    values[i] = RaiseToConstant(power, prime.cofactor);
  }
  return values;
}

Fp2 RaiseToPower(Fp2 value, int ell, int times) {
  for (int i = 0; i < times; ++i) {
    if (ell == 2) {
      value.SquareInPlace();
    } else {
      value *= ell == 3 ? Square(value) : Square(Square(value));
    }
  }
  return value;
}

}  // namespace isosign
