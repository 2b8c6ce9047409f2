// Defines the *wide* layout of theta points, in which each coordinate is an
// element of its own, and each lane belongs to a different round. Every backend
// has it. formulas.h says what a layout provides. Costs count products M and
// squares S in Fp².

#ifndef ISOSIGN_CORE_THETA_WIDE_LAYOUT_H_
#define ISOSIGN_CORE_THETA_WIDE_LAYOUT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/field/lazy.h"
#include "core/field/multiplier.h"

namespace isosign::kernel {

template <class L>
struct ThetaMultiplier;

// A point of a surface, as its four theta coordinates.
template <class L, int kBound = 2>
struct Theta {
  using Constant = ThetaMultiplier<L>;

  const Lazy<L, kBound>& operator[](size_t index) const {
    return coordinates[index];
  }

  Lazy<L, kBound> coordinates[4];
};

// A constant of a surface, by which many points are multiplied.
template <class L>
struct ThetaMultiplier {
  void Set(const Theta<L>& p) {
    for (size_t i = 0; i < 4; ++i) coordinates[i].Set(p[i]);
  }
  const Multiplier<L>& operator[](size_t index) const {
    return coordinates[index];
  }

  Multiplier<L> coordinates[4];
};

// Up to four coordinates that Pick has chosen, which stay where they are.
template <class L, int kBound, size_t kCount>
struct Picked {
  const Lazy<L, kBound>& operator[](size_t index) const {
    return *coordinates[index];
  }

  const Lazy<L, kBound>* coordinates[kCount];
};

template <int... kIndex, class L, int kBound>
Picked<L, kBound, sizeof...(kIndex)> Pick(const Theta<L, kBound>& p,
                                          const Theta<L, kBound>& q) {
  return {{&(kIndex < 4 ? p : q)[kIndex % 4]...}};
}

template <class L>
void Assign(Theta<L>& out, const Picked<L, 2, 4>& p) {
  for (size_t i = 0; i < 4; ++i) out.coordinates[i] = p[i];
}

template <class L, int kBound>
Theta<L, 4 * kBound> Hadamard(const Theta<L, kBound>& p) {
  const auto xy_sum = p[0] + p[1];
  const auto xy_difference = p[0] - p[1];
  const auto zt_sum = p[2] + p[3];
  const auto zt_difference = p[2] - p[3];
  return {{xy_sum + zt_sum, xy_difference + zt_difference, xy_sum - zt_sum,
           xy_difference - zt_difference}};
}

// A backend may have a faster transform of its own.
template <class L, int kBound>
  requires requires { &L::Hadamard; }
Theta<L, 4 * kBound> Hadamard(const Theta<L, kBound>& p) {
  Theta<L, 4 * kBound> out;
  L::Hadamard(out.coordinates[0].part, p[0].part, kMultiple<L, 2 * kBound>);
  return out;
}

// 4S.
template <class L, int kBound>
Theta<L> Square(const Theta<L, kBound>& p) {
  return {{Square(p[0]), Square(p[1]), Square(p[2]), Square(p[3])}};
}

// The number of coordinates in a Theta or a Picked.
template <class Tuple>
constexpr size_t kCoordinates = std::extent_v<decltype(Tuple::coordinates)>;

// 1M for each coordinate of `p`.
template <class L, class P, class Q>
void SetProduct(Theta<L>& out, const P& p, const Q& q) {
  static_assert(kCoordinates<P> == kCoordinates<Q>);
  for (size_t i = 0; i < kCoordinates<P>; ++i) {
    SetProduct(out.coordinates[i], p[i], q[i]);
  }
}

// Returns the lanes in which `value` is zero.
template <class L, int kBound>
unsigned ZeroLanes(const Lazy<L, kBound>& value) {
  if constexpr (kBound > 1) {
    return ZeroLanes(Halve(value));
  } else {
    const auto* limbs = reinterpret_cast<const uint64_t*>(value.part);
    uint64_t bits[L::kLanes] = {};
    for (int i = 0; i < 2 * L::Modulus::kLimbs; ++i) {
      for (int j = 0; j < L::kLanes; ++j) bits[j] |= limbs[i * L::kLanes + j];
    }
    unsigned lanes = 0;
    for (int j = 0; j < L::kLanes; ++j) {
      lanes |= (~bits[j] & (bits[j] - 1)) >> 63 << j;
    }
    return lanes;
  }
}

template <int... kIndex, class L>
unsigned HasZero(const Theta<L>& p) {
  return (ZeroLanes(p[kIndex]) | ...);
}

template <int kFirst, int kSecond, class L>
unsigned Differ(const Theta<L>& p) {
  return ~ZeroLanes(p[kFirst] - p[kSecond]);
}

template <class L, class Map>
auto MapPair(const Theta<L>* pair, Map map) {
  return std::array{map(pair[0]), map(pair[1])};
}

}  // namespace isosign::kernel

#endif  // ISOSIGN_CORE_THETA_WIDE_LAYOUT_H_
