// Defines the *spread* layout of theta points, in which the eight lanes hold
// the coordinates of two points of one round. It is for a batch with too few
// rounds to fill the lanes. formulas.h says what a layout provides.

#ifndef ISOSIGN_CORE_THETA_SPREAD_LAYOUT_H_
#define ISOSIGN_CORE_THETA_SPREAD_LAYOUT_H_

#include <array>
#include <cstdint>

#include "core/field/lazy.h"
#include "core/field/multiplier.h"
#include "core/theta/wide_layout.h"

namespace isosign::kernel {

// States what a backend must provide for this layout. See asm/theta_lanes.h.
template <class L>
concept SpreadArithmetic = requires(typename L::Fp* x, const uint64_t* twice) {
  L::HadamardOfLanes(x, x, twice);
  L::template Shuffle<0, 1, 2, 3, 4, 5, 6, 7>(x, x, x);
};

// A constant of a surface, by which many points are multiplied.
template <class L>
struct SpreadMultiplier;

// Two points of a surface, in the lanes 0 to 3 and 4 to 7. A constant of the
// surface is the same in both halves.
template <class L, int kBound = 2>
struct SpreadTheta {
  using Constant = SpreadMultiplier<L>;

  Lazy<L, kBound> lanes;
};

template <class L>
struct SpreadMultiplier {
  void Set(const SpreadTheta<L>& p) { lanes.Set(p.lanes); }

  Multiplier<L> lanes;
};

template <int... kSource, class L, int kBound>
SpreadTheta<L, kBound> Shuffle(const SpreadTheta<L, kBound>& p,
                               const SpreadTheta<L, kBound>& q) {
  SpreadTheta<L, kBound> out;
  L::template Shuffle<kSource...>(out.lanes.part, p.lanes.part, q.lanes.part);
  return out;
}

// Coordinates that are not asked for repeat the last one that is.
template <int kA, int kB, int kC = kB, int kD = kC, class L, int kBound>
SpreadTheta<L, kBound> Pick(const SpreadTheta<L, kBound>& p,
                            const SpreadTheta<L, kBound>& q) {
  constexpr auto lane = [](int index, int half) {
    return index / 4 * 8 + 4 * half + index % 4;
  };
  return Shuffle<lane(kA, 0), lane(kB, 0), lane(kC, 0), lane(kD, 0),
                 lane(kA, 1), lane(kB, 1), lane(kC, 1), lane(kD, 1)>(p, q);
}

template <class L>
void Assign(SpreadTheta<L>& out, const SpreadTheta<L>& p) {
  out = p;
}

template <class L, int kBound>
SpreadTheta<L, 4 * kBound> Hadamard(const SpreadTheta<L, kBound>& p) {
  SpreadTheta<L, 4 * kBound> out;
  L::HadamardOfLanes(out.lanes.part, p.lanes.part, kMultiple<L, 2 * kBound>);
  return out;
}

template <class L, int kBound>
SpreadTheta<L> Square(const SpreadTheta<L, kBound>& p) {
  return {Square(p.lanes)};
}

template <class L, int kBound, class Q>
void SetProduct(SpreadTheta<L>& out, const SpreadTheta<L, kBound>& p,
                const Q& q) {
  SetProduct(out.lanes, p.lanes, q.lanes);
}

// These two answer for the one round, in bit 0.
template <int... kIndex, class L>
unsigned HasZero(const SpreadTheta<L>& p) {
  const unsigned zero = ZeroLanes(p.lanes);
  return ((zero >> kIndex) | ...) & 1;
}

template <int kFirst, int kSecond, class L>
unsigned Differ(const SpreadTheta<L>& p) {
  return ~ZeroLanes(p.lanes - Pick<kSecond, kSecond>(p, p).lanes) >> kFirst & 1;
}

template <class L, class Map>
auto MapPair(const SpreadTheta<L>* pair, Map map) {
  const auto both = map(*pair);
  return std::array{Shuffle<0, 1, 2, 3, 0, 1, 2, 3>(both, both),
                    Shuffle<4, 5, 6, 7, 4, 5, 6, 7>(both, both)};
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_THETA_SPREAD_LAYOUT_H_
