#include "core/quaternion/product_lattice.h"

#include <algorithm>

#include "core/integer/gcd.h"
#include "core/integer/minkowski.h"

// For coprime norms, conj(J)·I is the intersection of conj(J) and I. So it
// consists of the quaternions (u + vj)/2 with u ≡ v·rho(I) modulo 2·nrd(I), and
// u ≡ -conj(v·rho(J)) modulo nrd(J). With N the product of the norms, a basis
// has (u, v) = (2N, 0), (2Ni, 0), (s, 1) and (t, i).

namespace isosign::quaternion {
namespace {

// Returns p times the Gram matrix of the dual of the basis above. The result is
// integral.
integer::Matrix4 DualGram(const Algebra& algebra, const Int& norm,
                          const Gaussian& s, const Gaussian& t) {
  const Int& p = algebra.p().value();
  const Divisor divisor(norm);
  // The parts of s and t are at most 3N.
  const auto over_norm = [&](const Int& value) {
    return divisor.Quotient(value).Narrow(std::max(norm.bits(), p.bits()) + 5);
  };
  const Int g00 = over_norm(p + s.re * s.re + t.re * t.re);
  const Int g01 = over_norm(s.re * s.im + t.re * t.im);
  const Int g11 = over_norm(p + s.im * s.im + t.im * t.im);
  const Gaussian g2 = -(s << 1);
  const Gaussian g3 = -(t << 1);
  return {{{g00, g01, g2.re, g3.re},
           {g01, g11, g2.im, g3.im},
           {g2.re, g2.im, norm << 2, 0},
           {g3.re, g3.im, 0, norm << 2}}};
}

}  // namespace

std::optional<ProductLattice> ReduceProduct(const Algebra& algebra,
                                            const InertIdeal& j,
                                            const InertIdeal& i,
                                            const Limits& limits) {
  const Int norm = j.norm * i.norm;
  const Divisor prime(j.norm);
  const integer::Inverse inverse =
      integer::InvertModulo(prime.Remainder(i.norm << 1), j.norm);
  if (!limits.Allow("common factors of the response's ideals",
                    inverse.exists ^ 1, 0)) {
    return std::nullopt;
  }
  // Returns the u that goes with a unit v, by the Chinese remainder theorem.
  const auto lift = [&](const Gaussian& v) {
    const Gaussian in_i = v * i.rho;
    const Gaussian steps =
        EachPart((-Conjugate(v * j.rho) - in_i) * inverse.value,
                 [&](const Int& part) { return prime.Remainder(part); });
    return (in_i + steps * (i.norm << 1)).Narrow(norm.bits() + 2);
  };
  const Gaussian s = lift({1, 0});
  const Gaussian t = lift({0, 1});

  const int typical_bits = algebra.root_bits() + 2;
  const auto reduced = integer::ReduceMinkowski(DualGram(algebra, norm, s, t),
                                                typical_bits, limits);
  if (!reduced) return std::nullopt;

  ProductLattice lattice = {.norm = norm};
  for (int n = 0; n < 4; ++n) {
    lattice.dual_lengths[n] = reduced->gram[n][n];
    if (!limits.Narrow("bits of the response's dual vectors",
                       lattice.dual_lengths[n], typical_bits + kSkewBits + 4)) {
      return std::nullopt;
    }
    // The dual of a reduced basis has values of at most 4p.
    const std::array<Int, 4>& c = reduced->dual[n];
    const Gaussian u = Gaussian{c[0], c[1]} * (norm << 1) + s * c[2] + t * c[3];
    lattice.basis[n] = algebra.Narrow(
        {u, {c[2], c[3]}}, norm.bits() + algebra.p().value().bits() + 2);
  }
  return lattice;
}

}  // namespace isosign::quaternion
