#include "core/quaternion/ideal.h"

#include <algorithm>

#include "core/integer/gcd.h"

namespace isosign::quaternion {

// A reduced form has 4·a·c ≥ p.
int LeastNormBits(const Algebra& algebra) {
  return algebra.p().value().bits() - (algebra.root_bits() + kSkewBits) - 2;
}

Ideal Ideal::FromInert(const Algebra& algebra, const InertIdeal& inert,
                       int least_norm_bits) {
  const auto& [norm, rho] = inert;
  const Quaternion w = {rho, {1, 0}};
  // c is at most 2N + p/4N.
  const int bits =
      std::max(norm.bits() + 1, algebra.p().value().bits() - least_norm_bits);
  const Int c = Divisor(norm, least_norm_bits).Quotient(algebra.Norm(w));
  return {norm, {{norm << 1, 0}, {0, 0}}, w, {norm, rho, c.Narrow(bits + 1)}};
}

std::optional<Ideal> Reduce(const Algebra& algebra, const Ideal& ideal,
                            std::string_view name, const Limits& limits) {
  const int root_bits = algebra.root_bits();
  auto reduction = integer::Reduce(ideal.form, root_bits, name, limits);
  if (!reduction) return std::nullopt;
  auto& [a, b, c] = reduction->form;
  if (!limits.Narrow("bits of a reduced ideal's longer vector", c,
                     root_bits + kSkewBits)) {
    return std::nullopt;
  }

  const Quaternion v = ideal.Element(reduction->basis.v);
  const Quaternion w = ideal.Element(reduction->basis.w);
  const Gaussian v_unit = UnitToFirstQuadrant(v.u);
  b = Conjugate(v_unit) * b;
  const Gaussian w_unit = UnitToFirstQuadrant(b);
  // In a reduced form, 2a² ≤ 4ac - |b|², which is p.
  return Ideal{ideal.norm,
               algebra.Narrow(v_unit * v, ideal.norm.bits() + root_bits),
               algebra.Narrow(w_unit * w, ideal.norm.bits() + c.bits()),
               {a.Narrow(root_bits), (w_unit * b).Narrow(root_bits), c}};
}

std::optional<Ideal> Restrict(const Ideal& ideal, const Gaussian& a,
                              const Gaussian& b, const Divisor& n,
                              std::string_view name, const Limits& limits) {
  const auto kernel = integer::SolveCongruence(a, b, n, name, limits);
  if (!kernel) return std::nullopt;
  const integer::Form<Gaussian> form = ideal.form.In(kernel->basis);
  const auto divide = [&](const Int& part) { return n.Quotient(part); };
  return Ideal{ideal.norm * n.value(),
               ideal.Element(kernel->basis.v),
               ideal.Element(kernel->basis.w),
               {divide(form.a), EachPart(form.b, divide), divide(form.c)}};
}

Ideal Equivalent(const Algebra& algebra, const Ideal& reduced,
                 const Coefficients& beta, const Int& norm) {
  const Quaternion factor = Conjugate(reduced.Element(beta));
  const Divisor old_norm(reduced.norm);
  const auto move = [&](const Quaternion& element, const Int& value) {
    return algebra.Narrow(
        DivideExactly(algebra.Multiply(element, factor), old_norm),
        norm.bits() + value.bits());
  };
  return {norm, move(reduced.v, reduced.form.a),
          move(reduced.w, reduced.form.c), reduced.form};
}

// The equivalent's basis is the integer a, and (u + εj)/2 for a unit ε. The
// parts of u are those of the form's b, up to sign.
InertIdeal ShortestEquivalent(const Algebra& algebra, const Ideal& reduced) {
  const Int& norm = reduced.form.a;
  const Quaternion w = Equivalent(algebra, reduced, {{1, 0}, {0, 0}}, norm).w;
  return {norm, (Conjugate(w.v) * w.u).Narrow(norm.bits())};
}

// Every element (u + vj)/2 has u ≡ v·rho modulo the norm. Here v is one of β's
// coefficients up to a unit, so it is invertible unless it is zero.
InertIdeal ToInert(const Ideal& ideal) {
  const Quaternion element = Select(IsZero(ideal.v.v), ideal.w, ideal.v);
  const Int& norm = ideal.norm;
  const Divisor modulus(norm);
  const Int inverse =
      integer::InvertModulo(modulus.Remainder(Norm(element.v)), norm).value;
  const Gaussian rho =
      EachPart(element.u * Conjugate(element.v) * inverse,
               [&](const Int& part) { return modulus.Remainder(part); });
  return {norm,
          {rho.re + Select(IsOdd(rho.re), norm, 0),
           rho.im + Select(IsOdd(rho.im), 0, norm)}};
}

}  // namespace isosign::quaternion
