#include "core/curve/ladder.h"

#include "core/curve/multiples.h"

namespace isosign {
namespace {

// The number of top bits that FixedLadder leaves to the plain ladder.
constexpr int kPlainBits = 2;

// The precomputed μ for the low bits of the scalars. If `others` is not null,
// the rounds set in it use `other`. All remaining rounds use `first`.
struct Tables {
  std::span<const Limb> first = {};
  std::span<const Limb> other = {};
  const Mask* others = nullptr;
};

// Runs the ladder of formulas.h, with `tables` for as many bits as they cover.
// basis.q is the multiple of Q that belongs to the first bit after those.
Point RunLadder(const Fp2& a, const Basis& basis,
                std::span<const Integer> scalars, int bits,
                const Tables& tables) {
  const Field& field = a.field();
  const Kernels& kernels = field.kernels();
  const Fp2 a24 = A24(a);
  const size_t point_limbs = 4 * field.fp_limbs();
  const size_t entry_limbs = 2 * kernels.limbs;

  Point u = basis.p;
  Point v = basis.difference;
  Mask last_bits(field, false);
  LimbBuffer state(3 * point_limbs);
  for (size_t g = 0; g < field.groups(); ++g) {
    u.ReadGroup(g, state.data());
    v.ReadGroup(g, state.data() + point_limbs);
    basis.q.ReadGroup(g, state.data() + 2 * point_limbs);

    unsigned previous = 0xff;  // u starts as R, as after a bit of 1.
    for (int i = 0; i < bits; ++i) {
      const unsigned current = BitOfLanes(field, scalars, g, i);
      const unsigned swap = current ^ previous;
      const size_t at = i * entry_limbs;
      if (at >= tables.first.size()) {
        kernels.ladder_step(state.data(), a24.group(g), swap);
      } else if (tables.others == nullptr) {
        kernels.fixed_ladder_step(state.data(), &tables.first[at], swap);
      } else {
        kernels.mixed_ladder_step(state.data(), &tables.first[at],
                                  &tables.other[at], tables.others->group(g),
                                  swap);
      }
      previous = current;
    }
    u.WriteGroup(g, state.data());
    v.WriteGroup(g, state.data() + point_limbs);
    last_bits.SetGroup(g, previous);
  }
  return Select(last_bits, u, v);
}

}  // namespace

Point Ladder(const Fp2& a, const Basis& basis, std::span<const Integer> scalars,
             int bits) {
  return RunLadder(a, basis, scalars, bits, {});
}

FixedLadder::FixedLadder(const Field& field, const Element& a,
                         const StoredBasis& basis, int bits)
    : a_(a), bits_(bits), basis_(basis) {
  const Field one = field.Scalar(1);
  const Curve curve = Curve::WithCoefficient(Fp2::Broadcast(one, a));
  Point q = Point::Affine(Fp2::Broadcast(one, basis.q));
  SecretVector<Element> sums, differences;
  for (int i = 0; i < bits - kPlainBits; ++i) {
    sums.push_back((q.x + q.z).Values()[0]);
    differences.push_back((q.x - q.z).Values()[0]);
    q = MultiplyByPower(curve, std::move(q), 2, 1);
  }
  // The last fraction is not a μ, but the x that the plain ladder starts from.
  sums.push_back(q.x.Values()[0]);
  differences.push_back(q.z.Values()[0]);

  const Field all = field.WithSize(sums.size());
  Mask defined(all, true);
  const auto [mu] = Inverter().Divide(
      defined, Fraction{Fp2(all, sums), Fp2(all, differences)});
  basis_.q = mu.Values().back();
  const size_t lanes = all.lanes();
  for (size_t i = 0; i + 1 < all.size(); ++i) {
    for (size_t j = i % lanes; j < mu.group_limbs(); j += lanes) {
      table_.push_back(mu.group(i / lanes)[j]);
    }
  }
}

Point FixedLadder::Run(const Field& field,
                       std::span<const Integer> scalars) const {
  return RunLadder(Fp2::Broadcast(field, a_), Basis::Broadcast(field, basis_),
                   scalars, bits_, {table_});
}

Point FixedLadder::RunEither(const Field& field,
                             std::span<const Integer> scalars,
                             const FixedLadder& other,
                             const Mask& others) const {
  const Basis ours = Basis::Broadcast(field, basis_);
  const Basis theirs = Basis::Broadcast(field, other.basis_);
  const Basis basis = {Select(others, theirs.p, ours.p),
                       Select(others, theirs.q, ours.q),
                       Select(others, theirs.difference, ours.difference)};
  return RunLadder(Fp2::Broadcast(field, a_), basis, scalars, bits_,
                   {table_, other.table_, &others});
}

}  // namespace isosign
