#include "core/schemes/sqisign/greatest_model.h"

#include <array>

namespace isosign::sqisign {
namespace {

// Returns the three *forms* of a pair (a : b), which are (a : b),
// (a + b : a - b) and (a + ib : a - ib). Each form of the null point gives two
// of the six models.
std::array<theta::CurvePoint, 3> Forms(const theta::CurvePoint& point) {
  const auto& [a, b] = point;
  const Fp2 ib = Complex(-Imaginary(b), Real(b));
  return {{{a, b}, {a + b, a - b}, {a + ib, a - ib}}};
}

// Returns the Montgomery coefficient 2(a⁴ + b⁴)/(b⁴ - a⁴).
Fraction CoefficientOf(const theta::CurvePoint& null) {
  const Fp2 a4 = Square(Square(null.a));
  const Fp2 b4 = Square(Square(null.b));
  return {Twice(a4 + b4), b4 - a4};
}

}  // namespace

Mask ComesBefore(const Fp2& left, const Fp2& right) {
  return IsLess(Complex(Imaginary(left), Real(left)),
                Complex(Imaginary(right), Real(right)));
}

GreatestModel::GreatestModel(Inverter& inverter, const theta::CurvePoint& null,
                             Mask& defined)
    : null_(null),
      a_(Fp2::Constant(null.a.field(), 0)),
      second_(a_.field(), false),
      third_(second_),
      negated_(second_) {
  const std::array forms = Forms(null);
  const std::array coefficients =
      inverter.Divide(defined, CoefficientOf(forms[0]), CoefficientOf(forms[1]),
                      CoefficientOf(forms[2]));
  // Find the maximum of the six coefficients. It starts as 0, which is the
  // least element.
  for (const bool negate : {false, true}) {
    for (size_t form = 0; form < 3; ++form) {
      const Fp2 next = negate ? -coefficients[form] : coefficients[form];
      const Mask greater = ComesBefore(a_, next);
      const auto note = [&](Mask& choice, bool holds) {
        choice = holds ? choice | greater : choice & ~greater;
      };
      a_ = Select(greater, next, a_);
      note(second_, form == 1);
      note(third_, form == 2);
      note(negated_, negate);
    }
  }
}

theta::CurvePoint GreatestModel::Chosen(const theta::CurvePoint& point) const {
  const auto [first, second, third] = Forms(point);
  return {Select(second_, second.a, Select(third_, third.a, first.a)),
          Select(second_, second.b, Select(third_, third.b, first.b))};
}

// With the null point (a : b), the point (u : v) has x = (av + bu)/(av - bu).
// Negating the coefficient negates x.
Point GreatestModel::Map(const theta::CurvePoint& point) const {
  const theta::CurvePoint null = Chosen(null_);
  const theta::CurvePoint chosen = Chosen(point);
  const Fp2 av = null.a * chosen.b;
  const Fp2 bu = null.b * chosen.a;
  return {av + bu, Select(negated_, bu - av, av - bu)};
}

}  // namespace isosign::sqisign
